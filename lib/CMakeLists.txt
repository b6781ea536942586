add_subdirectory(support)
add_subdirectory(syntax)
add_subdirectory(target)
add_subdirectory(code_object)
add_subdirectory(toolchain)
add_subdirectory(cache)
add_subdirectory(compile)
add_subdirectory(engines)
add_subdirectory(engines/programs)
add_subdirectory(worker)
add_subdirectory(deploy)
add_subdirectory(hiprtc)
add_subdirectory(shared_code)
add_subdirectory(runtime)
add_subdirectory(algorithms)

# The modules that define the public C++ and C interfaces.
set(public_modules hipjit_code_object hipjit_shared_code hipjit_runtime hipjit_algorithms)
add_library(hipjit SHARED version.cpp)
add_library(hipjit::hipjit ALIAS hipjit)
target_compile_definitions(hipjit PRIVATE HIPJIT_VERSION="${PROJECT_VERSION}")
target_include_directories(hipjit PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
                                         "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
target_compile_features(hipjit PUBLIC cxx_std_17)
foreach(module IN LISTS public_modules)
  target_link_options(hipjit PRIVATE "LINKER:--whole-archive,$<TARGET_FILE:${module}>,--no-whole-archive")
  target_link_libraries(hipjit PRIVATE ${module})
endforeach()
# nodelete: fork handlers and pool threads must outlive a dlclose.
target_link_options(hipjit PRIVATE LINKER:--no-undefined LINKER:-z,nodelete
                    "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
# Bundled algorithms match only the release that built them. With the whole version in the SONAME,
# an upgrade leaves an installed application its own library, and so its bundle.
set_target_properties(hipjit PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION}
                                        LINK_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")

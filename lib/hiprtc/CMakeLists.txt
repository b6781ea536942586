add_library(hiprtc SHARED about.cpp application_hiprtc.cpp compile.cpp link.cpp program.cpp)
add_library(hipjit::hiprtc ALIAS hiprtc)
target_compile_definitions(hiprtc PRIVATE HIPJIT_VERSION="${PROJECT_VERSION}")
target_include_directories(hiprtc PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
                                         "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
target_link_libraries(hiprtc PRIVATE hipjit_deploy)
# With its own C++ runtime it loads a millisecond sooner, and beside any other in the host.
if(NOT HIPJIT_SANITIZE)
  target_link_options(hiprtc PRIVATE -static-libstdc++ -static-libgcc)
endif()
target_link_options(hiprtc PRIVATE LINKER:--no-undefined LINKER:-z,nodelete
                    "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
# A folder of its own, so that it never hides AMD's library by accident.
set_target_properties(hiprtc PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/hipjit"
                                        LINK_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
# AMD's names, and one that no application's run path has, for preloading by name.
set(hipjit_drop_in_links libhiprtc.so.5 libhiprtc.so.6 libhiprtc.so.7 libhipjit-hiprtc.so)
foreach(link IN LISTS hipjit_drop_in_links)
  add_custom_command(TARGET hiprtc POST_BUILD VERBATIM
                     COMMAND "${CMAKE_COMMAND}" -E create_symlink libhiprtc.so "$<TARGET_FILE_DIR:hiprtc>/${link}")
endforeach()
set_target_properties(hiprtc PROPERTIES HIPJIT_LINKS "${hipjit_drop_in_links}")

# Loaded into other programs, so it never has a sanitizer. Its own calls of dlsym must not become
# jumps, which would make RTLD_NEXT relative to the application.
add_library(hipjit_intercept MODULE intercept.c)
target_include_directories(hipjit_intercept PRIVATE "${PROJECT_SOURCE_DIR}/lib")
target_compile_options(hipjit_intercept PRIVATE -fno-sanitize=all -fno-optimize-sibling-calls -fno-lto)
target_link_options(hipjit_intercept PRIVATE -fno-sanitize=all)
target_link_libraries(hipjit_intercept PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(hipjit_intercept PROPERTIES OUTPUT_NAME hipjit-intercept
                      LIBRARY_OUTPUT_DIRECTORY "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/hipjit")
add_dependencies(hiprtc hipjit_intercept)

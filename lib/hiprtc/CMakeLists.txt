add_library(hiprtc SHARED about.cpp link.cpp program.cpp)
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
foreach(major IN ITEMS 5 6 7)
  add_custom_command(TARGET hiprtc POST_BUILD VERBATIM
                     COMMAND "${CMAKE_COMMAND}" -E create_symlink libhiprtc.so "$<TARGET_FILE:hiprtc>.${major}")
endforeach()

# Preloaded into clang and ld.lld, so it takes only what it needs and never a sanitizer.
add_library(hipjit_preload MODULE clang/command/tool_server.cpp tracing/file_hooks.cpp
                                  "${PROJECT_SOURCE_DIR}/lib/support/digest.cpp")
target_include_directories(hipjit_preload PRIVATE $<TARGET_PROPERTY:hipjit_support,INCLUDE_DIRECTORIES>)
target_compile_options(hipjit_preload PRIVATE -fno-sanitize=all)
target_link_libraries(hipjit_preload PRIVATE OpenSSL::Crypto)
target_link_options(hipjit_preload PRIVATE -s -fno-sanitize=all LINKER:--exclude-libs,ALL)
set_target_properties(hipjit_preload PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
hipjit_embed(embedded_preload.cpp FUNCTION embedded_preload FILES "preload=$<TARGET_FILE:hipjit_preload>")

hipjit_add_module(
  engines
  FOLDERS . clang clang/command clang/prelude clang/resident tracing vendor
  SOURCES embedded_preload.cpp
  EXCEPT clang/command/tool_server.cpp tracing/file_hooks.cpp
  DEPENDS hipjit_protocol hipjit_syntax)

# Loaded into other programs, so it takes only what it needs and never a sanitizer.
add_library(hipjit_tracer MODULE tracing/file_hooks.cpp "${PROJECT_SOURCE_DIR}/lib/support/digest.cpp")
target_include_directories(hipjit_tracer PRIVATE $<TARGET_PROPERTY:hipjit_support,INCLUDE_DIRECTORIES>)
target_compile_options(hipjit_tracer PRIVATE -fno-sanitize=all)
target_compile_definitions(hipjit_tracer PRIVATE HIPJIT_PRELOADED)
target_link_libraries(hipjit_tracer PRIVATE OpenSSL::Crypto)
target_link_options(hipjit_tracer PRIVATE -s -fno-sanitize=all LINKER:--exclude-libs,ALL)
set_target_properties(hipjit_tracer PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
hipjit_embed(embedded_tracer.cpp FUNCTION embedded_tracer FILES "tracer=$<TARGET_FILE:hipjit_tracer>")

hipjit_add_module(
  engines
  FOLDERS . clang clang/command clang/prelude tracing vendor
  SOURCES embedded_tracer.cpp
  EXCEPT tracing/file_hooks.cpp
  DEPENDS hipjit_protocol hipjit_syntax)

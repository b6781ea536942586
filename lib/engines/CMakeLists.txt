# Loaded into other programs, so it takes only what it needs and never a sanitizer.
add_library(hipjit_tracer MODULE file_hooks.cpp "${PROJECT_SOURCE_DIR}/lib/support/digest.cpp")
target_include_directories(hipjit_tracer PRIVATE $<TARGET_PROPERTY:hipjit_support,INCLUDE_DIRECTORIES>)
target_compile_options(hipjit_tracer PRIVATE -fno-sanitize=all)
target_compile_definitions(hipjit_tracer PRIVATE HIPJIT_PRELOADED)
target_link_libraries(hipjit_tracer PRIVATE OpenSSL::Crypto)
target_link_options(hipjit_tracer PRIVATE -s -fno-sanitize=all LINKER:--exclude-libs,ALL)
set_target_properties(hipjit_tracer PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
hipjit_embed(embedded_tracer.cpp FUNCTION embedded_tracer FILES "tracer=$<TARGET_FILE:hipjit_tracer>")

hipjit_add_module(
  engines
  SOURCES advice.cpp amd_target.cpp bitcode_link.cpp clang_engine.cpp command_tools.cpp
          cpu_target.cpp engine.cpp file_trace.cpp hiprtc_engine.cpp name_expressions.cpp
          nvrtc_engine.cpp platform_prelude.cpp pch_pruning.cpp preambles.cpp prelude_clashes.cpp
          source_scan.cpp translation.cpp vendor_rtc.cpp vendor_scratch.cpp watchdog.cpp
          embedded_tracer.cpp
  DEPENDS hipjit_protocol nlohmann_json::nlohmann_json)

add_subdirectory(hipjit)
if(HIPJIT_BUILD_BENCHMARKS)
  # Built on request: cmake --build build --target benchmarks
  add_custom_target(benchmarks)
  add_subdirectory(bench EXCLUDE_FROM_ALL)
endif()

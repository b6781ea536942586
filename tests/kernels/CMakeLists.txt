hipjit_add_test_program(kernels_test SOURCES collectives_test.cpp waves_test.cpp DEPENDS hipjit::hipjit)
hipjit_add_device_tests(kernels_test)

hipjit_add_test_program(long_job_test SOURCES long_job_test.cpp DEPENDS hipjit::hipjit)
foreach(device IN ITEMS cpu nvidia)
  hipjit_add_test(long_job_${device} COMMAND long_job_test
                  ENVIRONMENT HIPJIT_DEVICE=${device} HIPJIT_KERNEL_LIMIT=8)
endforeach()

# Each suite runs once more on the CPU, with the cache that it has filled, to record its calls.
set(recordings "${CMAKE_CURRENT_BINARY_DIR}/recordings")
file(MAKE_DIRECTORY "${recordings}")
foreach(suite IN ITEMS algorithms_test sort_test thrust_test)
  hipjit_add_test(${suite}_recording
    COMMAND hipjit_cli run --record "${recordings}/${suite}.hjr" -- $<TARGET_FILE:${suite}>
    ENVIRONMENT HIPJIT_DEVICE=cpu "HIPJIT_CACHE_DIR=${PROJECT_BINARY_DIR}/tests/cache/${suite}_cpu")
  set_tests_properties(${suite}_recording PROPERTIES DEPENDS ${suite}_cpu FIXTURES_SETUP calls)
endforeach()

hipjit_add_test_program(amd_calls_test SOURCES amd_calls_test.cpp
                        DEPENDS hipjit_algorithms nlohmann_json::nlohmann_json)
set(toolchains installed hip6 hip7)
set(architectures gfx90a gfx1100 gfx942)
foreach(toolchain architecture IN ZIP_LISTS toolchains architectures)
  hipjit_add_test(amd_calls_${toolchain} COMMAND amd_calls_test TOOLCHAIN ${toolchain}
                  ENVIRONMENT HIPJIT_ARCH=${architecture} "HIPJIT_TEST_RECORDINGS=${recordings}")
  # With HIPJIT_TEST_CALLS=all, it takes longer than other tests may.
  set_tests_properties(amd_calls_${toolchain} PROPERTIES FIXTURES_REQUIRED calls TIMEOUT 7200)
endforeach()

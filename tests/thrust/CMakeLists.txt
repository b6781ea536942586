hipjit_add_test_program(thrust_test SOURCES elementwise_test.cpp ordered_test.cpp
                        DEPENDS hipjit::hipjit)

foreach(device IN ITEMS cpu cpu:wave32 nvidia)
  string(REPLACE ":" "_" suffix ${device})
  hipjit_add_test(thrust_test_${suffix} COMMAND thrust_test ENVIRONMENT HIPJIT_DEVICE=${device})
endforeach()
# Only these kernels depend on the wave's width.
hipjit_add_test(thrust_test_cpu_wave64 COMMAND thrust_test --gtest_filter=Select.*:Merge.*
                ENVIRONMENT HIPJIT_DEVICE=cpu:wave64)

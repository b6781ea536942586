hipjit_add_test_program(kernels_test SOURCES waves_test.cpp DEPENDS hipjit::hipjit)
hipjit_add_device_tests(kernels_test)

hipjit_add_test_program(long_job_test SOURCES long_job_test.cpp DEPENDS hipjit::hipjit)
foreach(device IN ITEMS cpu nvidia)
  hipjit_add_test(long_job_${device} COMMAND long_job_test
                  ENVIRONMENT HIPJIT_DEVICE=${device} HIPJIT_KERNEL_LIMIT=8)
endforeach()


# hipjit_add_device_tests(<program>) runs a program on each kind of device.
function(hipjit_add_device_tests program)
  foreach(device IN ITEMS cpu cpu:wave32 cpu:wave64 nvidia)
    string(REPLACE ":" "_" suffix ${device})
    hipjit_add_test(${program}_${suffix} COMMAND ${program} ENVIRONMENT HIPJIT_DEVICE=${device})
  endforeach()
endfunction()

hipjit_add_test_program(
  algorithms_test
  SOURCES floats_test.cpp iterators_test.cpp operators_test.cpp policy_test.cpp reduce_test.cpp
          scan_test.cpp types_test.cpp
  DEPENDS hipjit::hipjit)
target_precompile_headers(algorithms_test PRIVATE support.hpp)
hipjit_add_device_tests(algorithms_test)

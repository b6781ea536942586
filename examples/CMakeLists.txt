# hipjit_add_example(<name> [<argument>...]) builds <name>.cpp as bin/example-<name>, and runs it
# as a test with those arguments.
function(hipjit_add_example name)
  add_executable(example-${name} ${name}.cpp)
  set_target_properties(example-${name} PROPERTIES CXX_STANDARD 17)
  target_link_libraries(example-${name} PRIVATE hipjit::hipjit)
  if(HIPJIT_BUILD_TESTS)
    hipjit_add_test(example_${name} COMMAND example-${name} ${ARGN})
  endif()
endfunction()

hipjit_add_example(saxpy)
hipjit_add_example(hits)
hipjit_add_example(thrust_samples)
hipjit_add_example(bucket_sort)
hipjit_add_example(atomic_folds)
hipjit_add_example(babelstream 100003 3)

if(HIPJIT_BUILD_TESTS)
  foreach(name IN ITEMS bucket_sort atomic_folds)
    hipjit_add_test(example_${name}_wave32 COMMAND example-${name}
                    ENVIRONMENT HIPJIT_DEVICE=cpu:wave32)
  endforeach()
endif()

find_path(DLPACK_INCLUDE_DIR dlpack/dlpack.h)
if(DLPACK_INCLUDE_DIR)
  hipjit_add_example(tensor_ops)
  target_include_directories(example-tensor_ops SYSTEM PRIVATE "${DLPACK_INCLUDE_DIR}")
elseif(HIPJIT_BUILD_TESTS)
  hipjit_add_test(example_tensor_ops COMMAND sh -c "echo 'skipped: DLPack is not installed' && exit 77")
endif()

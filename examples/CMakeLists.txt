# hipjit_add_example(<name>) builds <name>.cpp as bin/example-<name>, and runs it as a test.
function(hipjit_add_example name)
  add_executable(example-${name} ${name}.cpp)
  set_target_properties(example-${name} PROPERTIES CXX_STANDARD 17)
  target_link_libraries(example-${name} PRIVATE hipjit::hipjit)
  if(HIPJIT_BUILD_TESTS)
    hipjit_add_test(example_${name} COMMAND example-${name})
  endif()
endfunction()

hipjit_add_example(saxpy)
hipjit_add_example(hits)

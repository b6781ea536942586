hipjit_add_test_program(sort_test
  SOURCES promises_test.cpp selection_test.cpp shapes_test.cpp support.cpp types_test.cpp
  DEPENDS hipjit::hipjit)
set_source_files_properties(support.cpp PROPERTIES COMPILE_OPTIONS -O2)

foreach(device IN ITEMS cpu cpu:wave32 cpu:wave64)
  string(REPLACE ":" "_" name "sort_on_${device}")
  hipjit_add_test(${name} COMMAND sort_test ENVIRONMENT HIPJIT_DEVICE=${device})
endforeach()

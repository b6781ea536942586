hipjit_add_test_program(sort_test
  SOURCES digits_test.cpp lookups_test.cpp outputs_test.cpp
          promises_test.cpp selection_test.cpp shapes_test.cpp
          support.cpp threshold_test.cpp types_test.cpp
  DEPENDS hipjit::hipjit)
set_source_files_properties(support.cpp PROPERTIES COMPILE_OPTIONS -O2 SKIP_PRECOMPILE_HEADERS ON)

target_precompile_headers(sort_test PRIVATE support.hpp)
hipjit_add_device_tests(sort_test)

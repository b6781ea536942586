add_library(shared_code_plugin SHARED plugin.cpp)
target_link_libraries(shared_code_plugin PRIVATE hipjit::hipjit)
target_compile_options(shared_code_plugin PRIVATE -O0)

hipjit_add_test_program(
  shared_code_test
  SOURCES functors_test.cpp kernels_test.cpp lambdas_test.cpp refusals_test.cpp units_test.cpp
  DEPENDS hipjit::hipjit shared_code_plugin)
target_include_directories(shared_code_test PRIVATE .)
target_compile_definitions(shared_code_test PRIVATE SCALE_FACTOR=3)
hipjit_share_headers(shared_code_test HEADERS headers/listed.hpp MACROS SCALE_FACTOR)
foreach(device IN ITEMS cpu cpu:wave32 nvidia)
  string(REPLACE ":" "_" suffix ${device})
  hipjit_add_test(shared_code_${suffix} COMMAND shared_code_test ENVIRONMENT HIPJIT_DEVICE=${device})
endforeach()

hipjit_add_test_program(declarations_test SOURCES declarations_test.cpp DEPENDS hipjit_shared_code)
hipjit_add_test(shared_code_declarations COMMAND declarations_test)

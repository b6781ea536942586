add_library(runtime_test_support STATIC support.cpp)
target_link_libraries(runtime_test_support PUBLIC hipjit_test_support hipjit_runtime)
target_compile_options(runtime_test_support PRIVATE -O0)

file(GLOB conformance_files CONFIGURE_DEPENDS conformance/*)
list(TRANSFORM conformance_files REPLACE "^.*/([^/]*)$" "\\1=\\0")
hipjit_embed(conformance_files.cpp FUNCTION conformance_files FILES ${conformance_files})

hipjit_add_test_program(
  runtime_tests
  SOURCES conformance_test.cpp conformance_files.cpp cpu_test.cpp launch_test.cpp memory_test.cpp
          module_test.cpp nvidia_test.cpp
  DEPENDS runtime_test_support)
hipjit_add_test(runtime COMMAND runtime_tests --gtest_filter=-Nvidia.*)
hipjit_add_test(runtime_nvidia COMMAND runtime_tests --gtest_filter=Nvidia.*)
hipjit_add_test(runtime_hip6 COMMAND runtime_tests --gtest_filter=Cpu.*:*/cpu:*/gfx90a TOOLCHAIN hip6)

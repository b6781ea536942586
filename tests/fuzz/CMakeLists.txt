add_library(fuzz_harness STATIC parsers.cpp fuzzer.cpp)
target_include_directories(fuzz_harness PUBLIC "${PROJECT_SOURCE_DIR}/tests")
target_link_libraries(fuzz_harness PUBLIC hipjit_algorithms hipjit_engines)
target_compile_options(fuzz_harness PRIVATE -O0)
target_compile_definitions(
  fuzz_harness PUBLIC "HIPJIT_CODE_SAMPLE=\"${CMAKE_CURRENT_SOURCE_DIR}/histogram.hsaco\""
                      "HIPJIT_KERNELS_SAMPLE=\"${PROJECT_SOURCE_DIR}/tests/deploy/samples/version-1.kernels\""
                      "HIPJIT_FINDINGS=\"${CMAKE_CURRENT_SOURCE_DIR}/findings\"")

hipjit_add_test_program(parser_tests SOURCES mutation_test.cpp DEPENDS fuzz_harness)
hipjit_add_test(parsers COMMAND parser_tests)

if(HIPJIT_SANITIZE MATCHES "fuzzer")
  add_executable(fuzz_parsers fuzzer.cpp)
  target_link_libraries(fuzz_parsers PRIVATE fuzz_harness)
  target_link_options(fuzz_parsers PRIVATE -fsanitize=fuzzer)
endif()

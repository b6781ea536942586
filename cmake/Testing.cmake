find_package(GTest REQUIRED)

set(HIPJIT_TEST_HIP_PATH "$ENV{HIP_PATH}" CACHE PATH "HIP_PATH of the toolchain that tests use")
set(HIPJIT_TEST_HIP6_PATH "" CACHE PATH "Prefix of a HIP 6.3 runtime, the tests' second toolchain")
set(HIPJIT_TEST_HIP6_CLANG_PATH /usr/lib/llvm-19/bin CACHE PATH "HIP_CLANG_PATH of that toolchain")
if(NOT HIPJIT_TEST_HIP_PATH)
  if(EXISTS /opt/rocm)
    set(HIPJIT_TEST_HIP_PATH /opt/rocm)
  elseif(EXISTS /usr/bin/hipcc)
    set(HIPJIT_TEST_HIP_PATH /usr)
  endif()
endif()

# hipjit_add_test_program(<name> SOURCES ... [DEPENDS ...]) builds a GoogleTest program.
function(hipjit_add_test_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;DEPENDS")
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE hipjit_test_support ${arg_DEPENDS})
  # Test code is mostly assertions, which take long to optimise.
  target_compile_options(${name} PRIVATE -O0)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")
endfunction()

# hipjit_add_test(<name> COMMAND ... [TOOLCHAIN hip6] [ENVIRONMENT VAR=value...])
#
# Registers a test with its toolchain and a cache folder of its own. Exit status 77 is a skip.
function(hipjit_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "TOOLCHAIN" "COMMAND;ENVIRONMENT")
  set(environment "HIP_PATH=${HIPJIT_TEST_HIP_PATH}")
  if(arg_TOOLCHAIN STREQUAL "hip6")
    set(environment "HIP_PATH=${HIPJIT_TEST_HIP6_PATH}"
                    "HIP_CLANG_PATH=${HIPJIT_TEST_HIP6_CLANG_PATH}")
    if(NOT EXISTS "${HIPJIT_TEST_HIP6_PATH}" OR NOT EXISTS "${HIPJIT_TEST_HIP6_CLANG_PATH}")
      set(arg_COMMAND sh -c "echo 'skipped: HIP 6.3 is not installed (tools/setup.sh --all)' && exit 77")
    endif()
  endif()
  list(APPEND environment "HIPJIT_CACHE_DIR=${PROJECT_BINARY_DIR}/tests/cache/${name}"
       "HIPJIT_TEST_HIP6_PATH=${HIPJIT_TEST_HIP6_PATH}"
       "HIPJIT_TEST_HIP6_CLANG_PATH=${HIPJIT_TEST_HIP6_CLANG_PATH}" ${arg_ENVIRONMENT})
  add_test(NAME ${name} COMMAND ${arg_COMMAND})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}" SKIP_RETURN_CODE 77
                                          TIMEOUT 900)
endfunction()

find_package(GTest REQUIRED)

# The machine's own ROCm, which is HIP 5.2 on Debian 12.
file(GLOB versioned_rocms /opt/rocm/core-* /opt/rocm-*)
list(SORT versioned_rocms COMPARE NATURAL ORDER DESCENDING)
find_program(HIPJIT_TEST_HIPCC hipcc HINTS ENV HIP_PATH ENV ROCM_PATH PATHS /opt/rocm ${versioned_rocms}
             PATH_SUFFIXES bin)
set(HIPJIT_TEST_HIP_PATH "$ENV{HIP_PATH}" CACHE PATH "HIP_PATH of the machine's own toolchain")
if(NOT HIPJIT_TEST_HIP_PATH AND HIPJIT_TEST_HIPCC)
  file(REAL_PATH "${HIPJIT_TEST_HIPCC}" real_hipcc)
  string(REGEX REPLACE "/bin/[^/]+$" "" HIPJIT_TEST_HIP_PATH "${real_hipcc}")
endif()

# Those that tools/setup.sh --all adds.
set(HIPJIT_TEST_HIP6_PATH "" CACHE PATH "Prefix of a HIP 6.3 runtime")
set(HIPJIT_TEST_HIP6_CLANG_PATH /usr/lib/llvm-19/bin CACHE PATH "HIP_CLANG_PATH for that runtime")
set(HIPJIT_TEST_HIP7_PATH "" CACHE PATH
    "Prefix of HIP 7.2, with Clang 23 and 24 in lib/llvm-23 and lib/llvm-24")

# Each toolchain's HIP_PATH and, if its hipcc does not choose, its HIP_CLANG_PATH.
set(hipjit_toolchain_installed "${HIPJIT_TEST_HIP_PATH}")
set(hipjit_toolchain_hip6 "${HIPJIT_TEST_HIP6_PATH}" "${HIPJIT_TEST_HIP6_CLANG_PATH}")
set(hipjit_toolchain_hip7 "${HIPJIT_TEST_HIP7_PATH}")
set(hipjit_toolchain_clang23 "${HIPJIT_TEST_HIP7_PATH}" "${HIPJIT_TEST_HIP7_PATH}/lib/llvm-23/bin")
set(hipjit_toolchain_clang24 "${HIPJIT_TEST_HIP7_PATH}" "${HIPJIT_TEST_HIP7_PATH}/lib/llvm-24/bin")

# For the tests that name none.
set(hipjit_first_toolchain installed)
if(EXISTS "${HIPJIT_TEST_HIP7_PATH}/lib/llvm-22/bin/clang")
  set(hipjit_first_toolchain hip7)
endif()

# tools/test.sh leaves these to .ci/run. They build hipjit again, or repeat a long suite on another
# toolchain or wave width.
set(hipjit_slow_tests algorithms_gfx90a algorithms_gfx1100 algorithms_test_cpu_wave64 compile_command
                      compile_hip6 deploy_package deploy_staleness engines_hip6 generated_hip6
                      python_wheel runtime_hip6 sort_test_cpu_wave64 tensors_test_cpu_wave64)

# hipjit_add_test_program(<name> SOURCES ... [DEPENDS ...]) builds a GoogleTest program.
function(hipjit_add_test_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;DEPENDS")
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE hipjit_test_support ${arg_DEPENDS})
  # Test code is mostly assertions, which take long to optimise.
  target_compile_options(${name} PRIVATE -O0)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")
endfunction()

# hipjit_add_test(<name> COMMAND ... [TOOLCHAIN installed|hip6|hip7|clang23|clang24]
#                 [ENVIRONMENT VAR=value...])
#
# Registers a test with its toolchain and a cache folder of its own. Exit status 77 is a skip.
# A test for a CPU device is skipped where there is no clang.
function(hipjit_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "TOOLCHAIN" "COMMAND;ENVIRONMENT")
  if(NOT arg_TOOLCHAIN)
    set(arg_TOOLCHAIN ${hipjit_first_toolchain})
  elseif(NOT DEFINED hipjit_toolchain_${arg_TOOLCHAIN})
    message(FATAL_ERROR "The test ${name} names the unknown toolchain ${arg_TOOLCHAIN}")
  endif()
  if(arg_ENVIRONMENT MATCHES "HIPJIT_DEVICE=cpu")
    list(POP_FRONT arg_COMMAND program)
    if(TARGET "${program}")
      set(program $<TARGET_FILE:${program}>)
    endif()
    list(PREPEND arg_COMMAND with_cpu_compiler "${program}")
  endif()
  set(environment "")
  set(variables HIP_PATH HIP_CLANG_PATH)
  foreach(folder IN LISTS hipjit_toolchain_${arg_TOOLCHAIN})
    list(POP_FRONT variables variable)
    list(APPEND environment "${variable}=${folder}")
    if(NOT EXISTS "${folder}" AND NOT arg_TOOLCHAIN STREQUAL "installed")
      set(arg_COMMAND sh -c "echo 'skipped: ${arg_TOOLCHAIN} is not installed (tools/setup.sh --all)' && exit 77")
    endif()
  endforeach()
  list(APPEND environment "HIPJIT_CACHE_DIR=${PROJECT_BINARY_DIR}/tests/cache/${name}"
       "HIPJIT_TEST_HIP_PATH=${HIPJIT_TEST_HIP_PATH}" "HIPJIT_TEST_HIP7_PATH=${HIPJIT_TEST_HIP7_PATH}"
       "HIPJIT_TEST_HIP6_PATH=${HIPJIT_TEST_HIP6_PATH}"
       "HIPJIT_TEST_HIP6_CLANG_PATH=${HIPJIT_TEST_HIP6_CLANG_PATH}" ${arg_ENVIRONMENT})
  add_test(NAME ${name} COMMAND ${arg_COMMAND})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}" SKIP_RETURN_CODE 77
                                          TIMEOUT 900)
  if(name IN_LIST hipjit_slow_tests)
    set_tests_properties(${name} PROPERTIES LABELS slow)
  endif()
endfunction()

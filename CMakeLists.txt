cmake_minimum_required(VERSION 3.25)
project(hipjit VERSION 0.1.0 DESCRIPTION "Runtime compilation for HIP kernels" LANGUAGES C CXX)

option(HIPJIT_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(HIPJIT_BUILD_EXAMPLES "Build the examples" ${PROJECT_IS_TOP_LEVEL})
option(HIPJIT_BUILD_BENCHMARKS "Define the benchmark targets" ${PROJECT_IS_TOP_LEVEL})
option(HIPJIT_WERROR "Treat warnings in hipjit's own code as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
include(GNUInstallDirs)
include(BuildSettings)
include(Embed)

add_subdirectory(lib)
add_subdirectory(tools)

if(HIPJIT_BUILD_TESTS)
  enable_testing()
  include(Testing)
  add_subdirectory(tests)
endif()
if(HIPJIT_BUILD_EXAMPLES)
  add_subdirectory(examples)
endif()

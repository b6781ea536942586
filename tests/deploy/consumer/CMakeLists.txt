# A project that uses hipjit: installed, or from the git repository at HIPJIT_URL.
cmake_minimum_required(VERSION 3.25)
project(consumer C CXX)

if(HIPJIT_URL)
  include(FetchContent)
  FetchContent_Declare(hipjit GIT_REPOSITORY "${HIPJIT_URL}" GIT_TAG main)
  FetchContent_MakeAvailable(hipjit)
else()
  find_package(hipjit 0.1 REQUIRED)
endif()

add_executable(sorting sorting.cpp)
target_link_libraries(sorting PRIVATE hipjit::hipjit)
add_executable(reducing reducing.c)
target_link_libraries(reducing PRIVATE hipjit::hipjit)
add_executable(rtc_application rtc_application.c)
target_link_libraries(rtc_application PRIVATE hipjit::hiprtc)

set(OFFSET 1 CACHE STRING "")
add_executable(embedding embedding.cpp)
target_link_libraries(embedding PRIVATE hipjit::hipjit)
hipjit_add_kernels(embedding ARCHITECTURES cpu gfx90a SOURCES scale.hip NAMES "scale<int>"
                   INCLUDE_DIRECTORIES include DEFINITIONS OFFSET=${OFFSET})
add_library(algorithms STATIC)
target_link_libraries(embedding PRIVATE algorithms)
hipjit_add_kernels(algorithms ARCHITECTURES cpu ALGORITHMS reduce TYPES int32
                   OP "int m = a; return m < b ? b : m;")

add_custom_target(code_objects)
hipjit_add_kernels(code_objects ARCHITECTURES gfx90a:xnack- gfx1030 SOURCES scale.hip EMIT code
                   NAMES "scale.hip=scale<float>" OUTPUT_DIRECTORY objects
                   OPTIONS -DOFFSET=0 "-I${CMAKE_CURRENT_SOURCE_DIR}/include")

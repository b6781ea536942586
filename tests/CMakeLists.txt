add_library(hipjit_test_support STATIC support/main.cpp)
target_include_directories(hipjit_test_support PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(hipjit_test_support PUBLIC GTest::gmock)

add_subdirectory(compile)
add_subdirectory(runtime)
add_subdirectory(algorithms)
add_subdirectory(sort)
add_subdirectory(docs)

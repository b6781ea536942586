add_executable(hipjit-bench-deploy main.cpp)
target_include_directories(hipjit-bench-deploy PRIVATE "${PROJECT_SOURCE_DIR}/tests")
target_link_libraries(hipjit-bench-deploy PRIVATE hipjit_deploy)
target_compile_definitions(
  hipjit-bench-deploy PRIVATE "HIPJIT_DROP_IN=\"$<TARGET_FILE:hiprtc>\""
                              "HIPJIT_CLI=\"$<TARGET_FILE:hipjit_cli>\"")
add_dependencies(hipjit-bench-deploy hipjit_cli)
add_dependencies(benchmarks hipjit-bench-deploy)

add_executable(hipjit_cli cache.cpp command.cpp compile.cpp devices.cpp doctor.cpp main.cpp)
target_sources(hipjit_cli PRIVATE precompile.cpp progress.cpp tune.cpp workloads.cpp)
set_target_properties(hipjit_cli PROPERTIES OUTPUT_NAME hipjit)
# Name expressions and paths may hold commas, at which cxxopts would split them.
target_compile_definitions(hipjit_cli PRIVATE HIPJIT_VERSION="${PROJECT_VERSION}" CXXOPTS_NO_REGEX
                                              "CXXOPTS_VECTOR_DELIMITER='\\0'")
target_compile_options(hipjit_cli PRIVATE -O1)
target_link_libraries(hipjit_cli PRIVATE hipjit_algorithms cxxopts::cxxopts nlohmann_json::nlohmann_json)

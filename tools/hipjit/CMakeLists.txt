hipjit_glob_sources(sources . commands commands/compile)
add_executable(hipjit_cli ${sources})
target_include_directories(hipjit_cli PRIVATE .)
add_executable(hipjit::cli ALIAS hipjit_cli)
# Where `hipjit run` finds the drop-in once both are installed.
file(RELATIVE_PATH installed_libraries "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
set_source_files_properties(commands/run.cpp PROPERTIES COMPILE_DEFINITIONS
                            HIPJIT_LIBDIR_FROM_BINDIR="${installed_libraries}")
add_dependencies(hipjit_cli hiprtc)
set_target_properties(hipjit_cli PROPERTIES OUTPUT_NAME hipjit)
# Name expressions and paths may hold commas, at which cxxopts would split them.
target_compile_definitions(hipjit_cli PRIVATE HIPJIT_VERSION="${PROJECT_VERSION}" CXXOPTS_NO_REGEX
                                              "CXXOPTS_VECTOR_DELIMITER='\\0'")
target_compile_options(hipjit_cli PRIVATE -O1)
target_link_libraries(hipjit_cli PRIVATE hipjit_algorithms cxxopts::cxxopts nlohmann_json::nlohmann_json)

add_subdirectory(compile)
add_subdirectory(runtime)
add_subdirectory(algorithms)
add_subdirectory(deploy)

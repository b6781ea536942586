hipjit_add_module(runtime FOLDERS . amd cpu gpu nvidia DEPENDS hipjit_deploy hipjit_shared_code hipjit_syntax)
# For platform/cpu/abi.hpp, which kernels include too.
target_include_directories(hipjit_runtime PRIVATE "${PROJECT_SOURCE_DIR}/kernels")

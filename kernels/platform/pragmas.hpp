// Pragmas around the user's text in generated code.
#pragma once

// Between BEGIN and END, functions are device functions. NVRTC gets that from an option.
#if defined(__HIP_PLATFORM_NVIDIA__) || defined(HIPJIT_PLATFORM_CPU)
#define HIPJIT_USER_CODE_BEGIN
#define HIPJIT_USER_CODE_END
#else
#define HIPJIT_USER_CODE_BEGIN _Pragma("clang force_cuda_host_device begin")
#define HIPJIT_USER_CODE_END _Pragma("clang force_cuda_host_device end")
#endif

// An operator that falls off its end would return garbage.
#if defined(__HIP_PLATFORM_NVIDIA__)
#define HIPJIT_REQUIRE_RETURNS _Pragma("nv_diag_error implicit_return_from_non_void_function")
#else
#define HIPJIT_REQUIRE_RETURNS _Pragma("clang diagnostic error \"-Wreturn-type\"")
#endif

// <cuda_bf16.h> on AMD and the CPU.
#pragma once
#pragma clang system_header

#if __has_include(<hip/hip_bf16.h>)
#include <hip/hip_bf16.h>
#else
// HIP 5 has no such type, nor does a ROCm that is installed without its headers.
#include <hipjit/kernels/platform/common/narrow_float.hpp>
HIPJIT_NARROW_FLOAT(__hip_bfloat16, __hip_bfloat162, data, bfloat16,
                    hipjit::platform::Bfloat16Format)
#endif

using __nv_bfloat16 = __hip_bfloat16;
using __nv_bfloat162 = __hip_bfloat162;
using __nv_bfloat16_raw = __hip_bfloat16_raw;
using nv_bfloat16 = __hip_bfloat16;
using nv_bfloat162 = __hip_bfloat162;

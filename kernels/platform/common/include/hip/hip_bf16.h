#pragma once

#include <hipjit/kernels/platform/common/narrow_float.hpp>

HIPJIT_NARROW_FLOAT(__hip_bfloat16, __hip_bfloat162, data, bfloat16,
                    hipjit::platform::Bfloat16Format)

/// The older type, whose conversion from float is explicit.
struct hip_bfloat16 : __hip_bfloat16 {
  enum truncate_t { truncate };

  hip_bfloat16() = default;
  __device__ hip_bfloat16(__hip_bfloat16 value) : __hip_bfloat16(value) {}
  __device__ explicit hip_bfloat16(float value) : __hip_bfloat16(value) {}
  __device__ hip_bfloat16(float value, truncate_t) : __hip_bfloat16(__float2bfloat16_rz(value)) {}

  __device__ hip_bfloat16& operator=(float value) { return *this = hip_bfloat16(value); }
  __device__ static hip_bfloat16 round_to_bfloat16(float value) { return hip_bfloat16(value); }
};

// Conversions between float and IEEE half in one instruction, where the target has them.
#pragma once

namespace hipjit::kernels {

#if defined(__HIP_PLATFORM_NVIDIA__)
#define HIPJIT_NATIVE_HALF

__device__ inline float half_to_float(unsigned short bits) {
  float value;
  asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
  return value;
}

__device__ inline unsigned short float_to_half(float value) {
  unsigned short bits;
  asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(value));
  return bits;
}

#elif !defined(HIPJIT_PLATFORM_CPU) || defined(__F16C__)
#define HIPJIT_NATIVE_HALF

__host__ __device__ inline float half_to_float(unsigned short bits) {
  return __builtin_bit_cast(_Float16, bits);
}

__host__ __device__ inline unsigned short float_to_half(float value) {
  return __builtin_bit_cast(unsigned short, static_cast<_Float16>(value));
}

#endif

}  // namespace hipjit::kernels

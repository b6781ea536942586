// Complex numbers are float2 and double2, so their operators work on each part alone, as on AMD.
#pragma once

using hipFloatComplex = float2;
using hipDoubleComplex = double2;
using hipComplex = hipFloatComplex;

#define HIPJIT_COMPLEX(Complex, Real, f)                                                     \
  __device__ __forceinline__ Complex make_##Complex(Real real, Real imaginary) {             \
    return {real, imaginary};                                                                \
  }                                                                                          \
  __device__ __forceinline__ Real hipCreal##f(Complex z) { return z.x; }                     \
  __device__ __forceinline__ Real hipCimag##f(Complex z) { return z.y; }                     \
  __device__ __forceinline__ Real hipCsqabs##f(Complex z) { return z.x * z.x + z.y * z.y; }  \
  __device__ __forceinline__ Real hipCabs##f(Complex z) { return sqrt##f(hipCsqabs##f(z)); } \
  __device__ __forceinline__ Complex hipConj##f(Complex z) { return {z.x, -z.y}; }           \
  __device__ __forceinline__ Complex hipCadd##f(Complex a, Complex b) {                      \
    return {a.x + b.x, a.y + b.y};                                                           \
  }                                                                                          \
  __device__ __forceinline__ Complex hipCsub##f(Complex a, Complex b) {                      \
    return {a.x - b.x, a.y - b.y};                                                           \
  }                                                                                          \
  __device__ __forceinline__ Complex hipCmul##f(Complex a, Complex b) {                      \
    return {a.x * b.x - a.y * b.y, a.y * b.x + a.x * b.y};                                   \
  }                                                                                          \
  __device__ __forceinline__ Complex hipCdiv##f(Complex a, Complex b) {                      \
    const Complex product = hipCmul##f(a, hipConj##f(b));                                    \
    return {product.x / hipCsqabs##f(b), product.y / hipCsqabs##f(b)};                       \
  }                                                                                          \
  __device__ __forceinline__ Complex hipCfma##f(Complex a, Complex b, Complex c) {           \
    return hipCadd##f(hipCmul##f(a, b), c);                                                  \
  }
HIPJIT_COMPLEX(hipFloatComplex, float, f)
HIPJIT_COMPLEX(hipDoubleComplex, double, )
#undef HIPJIT_COMPLEX

__device__ __forceinline__ hipComplex make_hipComplex(float real, float imaginary) {
  return {real, imaginary};
}
__device__ __forceinline__ hipFloatComplex hipComplexDoubleToFloat(hipDoubleComplex z) {
  return {float(z.x), float(z.y)};
}
__device__ __forceinline__ hipDoubleComplex hipComplexFloatToDouble(hipFloatComplex z) {
  return {z.x, z.y};
}

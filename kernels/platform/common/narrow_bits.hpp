// The bit patterns of half and bfloat16, with the hardware's conversions and arithmetic if it has
// any.
#pragma once

namespace hipjit {
namespace platform {

using NarrowBits = unsigned short;

/// Arithmetic through float. That has over twice the digits, so rounding twice does no harm.
template <class Format>
struct ThroughFloat {
  __device__ __forceinline__ static NarrowBits fma(NarrowBits a, NarrowBits b, NarrowBits c) {
    return Format::narrow(double(Format::widen(a)) * Format::widen(b) + Format::widen(c));
  }
  __device__ __forceinline__ static NarrowBits add(NarrowBits a, NarrowBits b) {
    return Format::narrow(Format::widen(a) + Format::widen(b));
  }
  __device__ __forceinline__ static NarrowBits multiply(NarrowBits a, NarrowBits b) {
    return Format::narrow(Format::widen(a) * Format::widen(b));
  }
};

struct Bfloat16Format : ThroughFloat<Bfloat16Format> {
  __device__ __forceinline__ static float widen(NarrowBits bits) {
    return __uint_as_float(unsigned(bits) << 16);
  }
  __device__ __forceinline__ static NarrowBits narrow(float value) {
    const unsigned bits = __float_as_uint(value);
    const bool is_nan = (bits & 0x7fffffff) > 0x7f800000;
    return (is_nan ? bits | 0x400000 : bits + 0x7fff + (bits >> 16 & 1)) >> 16;
  }
};

#ifdef __HIP_PLATFORM_NVIDIA__

struct HalfFormat {
  __device__ __forceinline__ static float widen(NarrowBits bits) {
    float value;
    asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
    return value;
  }
  __device__ __forceinline__ static NarrowBits narrow(float value) {
    NarrowBits bits;
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(value));
    return bits;
  }
  __device__ __forceinline__ static NarrowBits narrow(double value) {
    NarrowBits bits;
    asm("cvt.rn.f16.f64 %0, %1;" : "=h"(bits) : "d"(value));
    return bits;
  }
  __device__ __forceinline__ static NarrowBits fma(NarrowBits a, NarrowBits b, NarrowBits c) {
    asm("fma.rn.f16 %0, %0, %1, %2;" : "+h"(a) : "h"(b), "h"(c));
    return a;
  }
  __device__ __forceinline__ static NarrowBits add(NarrowBits a, NarrowBits b) {
    asm("add.f16 %0, %0, %1;" : "+h"(a) : "h"(b));
    return a;
  }
  __device__ __forceinline__ static NarrowBits multiply(NarrowBits a, NarrowBits b) {
    asm("mul.f16 %0, %0, %1;" : "+h"(a) : "h"(b));
    return a;
  }
};

#else

struct HalfFormat : ThroughFloat<HalfFormat> {
  __forceinline__ static float widen(NarrowBits bits) { return __builtin_bit_cast(_Float16, bits); }
  template <class Real>
  __forceinline__ static NarrowBits narrow(Real value) {
    return __builtin_bit_cast(NarrowBits, static_cast<_Float16>(value));
  }
};

#endif

/// Rounds away from zero if `away`, else towards it.
template <class Format>
__device__ __forceinline__ NarrowBits narrow_directed(float value, bool away) {
  const NarrowBits nearest = Format::narrow(value);
  const float size = fabsf(Format::widen(nearest));
  return nearest + (away ? size < fabsf(value) : -(size > fabsf(value)));
}

/// Replaces a 16-bit or 32-bit value by `update(value)`, and returns the old one.
template <class Value, class Update>
__device__ __forceinline__ Value update_narrow(Value* address, Update update) {
  const auto place = reinterpret_cast<size_t>(address);
  auto* const word = reinterpret_cast<unsigned*>(place & ~size_t(3));
  const unsigned shift = 8 * (place & 3), mask = ~0U >> (32 - 8 * sizeof(Value));
  for (unsigned seen = *static_cast<volatile unsigned*>(word);;) {
    const unsigned expected = seen;
    unsigned bits = seen >> shift & mask;
    Value old;
    memcpy(&old, &bits, sizeof old);
    const Value updated = update(old);
    memcpy(&bits, &updated, sizeof updated);
    seen = atomicCAS(word, expected, (expected & ~(mask << shift)) | bits << shift);
    if (seen == expected) return old;
  }
}

}  // namespace platform
}  // namespace hipjit

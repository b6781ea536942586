// HIP's bit, conversion and fast-math intrinsics.
#pragma once

#include <hipjit/kernels/platform/cpu/math.hpp>

__forceinline__ unsigned __popc(unsigned x) { return __builtin_popcount(x); }
__forceinline__ unsigned __popcll(unsigned long long x) { return __builtin_popcountll(x); }
__forceinline__ int __clz(unsigned x) { return x == 0 ? 32 : __builtin_clz(x); }
__forceinline__ int __clzll(unsigned long long x) { return x == 0 ? 64 : __builtin_clzll(x); }
__forceinline__ unsigned __ffs(unsigned x) { return __builtin_ffs(x); }
__forceinline__ unsigned __ffsll(unsigned long long x) { return __builtin_ffsll(x); }
__forceinline__ unsigned __brev(unsigned x) { return __builtin_bitreverse32(x); }
__forceinline__ unsigned long long __brevll(unsigned long long x) {
  return __builtin_bitreverse64(x);
}

__forceinline__ unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned shift) {
  return (static_cast<unsigned long long>(high) << 32 | low) >> min(shift, 32U);
}
__forceinline__ unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned shift) {
  return __funnelshift_rc(low, high, 32 - min(shift, 32U));
}
__forceinline__ unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) {
  return __funnelshift_rc(low, high, shift & 31);
}
__forceinline__ unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) {
  return __funnelshift_lc(low, high, shift & 31);
}
__forceinline__ unsigned __byte_perm(unsigned low, unsigned high, unsigned selector) {
  const unsigned long long bytes = static_cast<unsigned long long>(high) << 32 | low;
  unsigned result = 0;
  for (int i = 0; i < 4; ++i) result |= (bytes >> 8 * (selector >> 4 * i & 7) & 0xff) << 8 * i;
  return result;
}

__forceinline__ unsigned __umul24(unsigned a, unsigned b) {
  return (a & 0xffffff) * (b & 0xffffff);
}
__forceinline__ int __mul24(unsigned a, unsigned b) {
  return unsigned(int(a << 8) >> 8) * unsigned(int(b << 8) >> 8);
}
__forceinline__ int __mulhi(int a, int b) { return static_cast<long long>(a) * b >> 32; }
__forceinline__ unsigned __umulhi(unsigned a, unsigned b) {
  return static_cast<unsigned long long>(a) * b >> 32;
}
__forceinline__ long long __mul64hi(long long a, long long b) { return __int128_t(a) * b >> 64; }
__forceinline__ unsigned long long __umul64hi(unsigned long long a, unsigned long long b) {
  return __uint128_t(a) * b >> 64;
}
__forceinline__ int __hadd(int a, int b) { return (static_cast<long long>(a) + b) >> 1; }
__forceinline__ int __rhadd(int a, int b) { return (static_cast<long long>(a) + b + 1) >> 1; }
__forceinline__ unsigned __uhadd(unsigned a, unsigned b) { return (0ULL + a + b) >> 1; }
__forceinline__ unsigned __urhadd(unsigned a, unsigned b) { return (1ULL + a + b) >> 1; }
__forceinline__ unsigned __sad(int a, int b, unsigned c) { return c + max(a, b) - min(a, b); }
__forceinline__ unsigned __usad(unsigned a, unsigned b, unsigned c) {
  return c + max(a, b) - min(a, b);
}

#define HIPJIT_BIT_CAST(To, name, From) \
  __forceinline__ To name(From x) { return __builtin_bit_cast(To, x); }
HIPJIT_BIT_CAST(int, __float_as_int, float)
HIPJIT_BIT_CAST(unsigned, __float_as_uint, float)
HIPJIT_BIT_CAST(float, __int_as_float, int)
HIPJIT_BIT_CAST(float, __uint_as_float, unsigned)
HIPJIT_BIT_CAST(long long, __double_as_longlong, double)
HIPJIT_BIT_CAST(double, __longlong_as_double, long long)
#undef HIPJIT_BIT_CAST

__forceinline__ int __double2hiint(double x) { return int(__double_as_longlong(x) >> 32); }
__forceinline__ int __double2loint(double x) { return int(__double_as_longlong(x)); }
__forceinline__ double __hiloint2double(unsigned high, unsigned low) {
  return __longlong_as_double(static_cast<unsigned long long>(high) << 32 | low);
}

namespace hipjit {
namespace cpu {

/// Converts as GPUs do: out of range saturates, and NaN gives zero.
template <class Integer>
__forceinline__ Integer saturate(double x) {
  constexpr bool is_signed = Integer(-1) < 0;
  constexpr Integer highest = ~0ULL >> (64 - 8 * sizeof(Integer) + is_signed);
  constexpr Integer lowest = ~highest;
  if (x >= double(highest)) return highest;
  return x > double(lowest) ? Integer(x) : x == x ? lowest : 0;
}

/// Rounds upwards if `up`, else downwards.
template <class Real>
inline Real round_directed(long double exact, bool up) {
  const auto nearest = static_cast<Real>(exact);
  const auto beyond = static_cast<Real>(up ? __builtin_inf() : -__builtin_inf());
  return (up ? nearest < exact : nearest > exact) ? nextafter(nearest, beyond) : nearest;
}

}  // namespace cpu
}  // namespace hipjit

#define HIPJIT_ROUND(Integer, name, Real, rounding) \
  __forceinline__ Integer name(Real x) { return hipjit::cpu::saturate<Integer>(rounding(x)); }
#define HIPJIT_TO_REAL(Real, name, From)                                                   \
  inline Real name##_rn(From x) { return Real(x); }                                        \
  inline Real name##_rz(From x) { return hipjit::cpu::round_directed<Real>(x, !(x > 0)); } \
  inline Real name##_ru(From x) { return hipjit::cpu::round_directed<Real>(x, true); }     \
  inline Real name##_rd(From x) { return hipjit::cpu::round_directed<Real>(x, false); }
#define HIPJIT_CONVERSIONS(Integer, integer, Real)              \
  HIPJIT_ROUND(Integer, __##Real##2##integer##_rn, Real, rint)  \
  HIPJIT_ROUND(Integer, __##Real##2##integer##_rz, Real, trunc) \
  HIPJIT_ROUND(Integer, __##Real##2##integer##_ru, Real, ceil)  \
  HIPJIT_ROUND(Integer, __##Real##2##integer##_rd, Real, floor) \
  HIPJIT_TO_REAL(Real, __##integer##2##Real, Integer)
#define HIPJIT_ARITHMETIC(Real, letter)                                     \
  HIPJIT_CONVERSIONS(int, int, Real)                                        \
  HIPJIT_CONVERSIONS(unsigned, uint, Real)                                  \
  HIPJIT_CONVERSIONS(long long, ll, Real)                                   \
  HIPJIT_CONVERSIONS(unsigned long long, ull, Real)                         \
  __forceinline__ Real __##letter##add_rn(Real a, Real b) { return a + b; } \
  __forceinline__ Real __##letter##sub_rn(Real a, Real b) { return a - b; } \
  __forceinline__ Real __##letter##mul_rn(Real a, Real b) { return a * b; } \
  __forceinline__ Real __##letter##div_rn(Real a, Real b) { return a / b; } \
  __forceinline__ Real __##letter##rcp_rn(Real x) { return 1 / x; }         \
  __forceinline__ Real __##letter##sqrt_rn(Real x) { return sqrt(x); }
HIPJIT_ARITHMETIC(float, f)
HIPJIT_ARITHMETIC(double, d)
HIPJIT_TO_REAL(float, __double2float, double)
#undef HIPJIT_TO_REAL
#undef HIPJIT_ARITHMETIC
#undef HIPJIT_CONVERSIONS
#undef HIPJIT_ROUND

__forceinline__ float __fmaf_rn(float a, float b, float c) { return fmaf(a, b, c); }
__forceinline__ double __fma_rn(double a, double b, double c) { return fma(a, b, c); }
__forceinline__ float __frsqrt_rn(float x) { return rsqrtf(x); }
__forceinline__ float __fdividef(float a, float b) { return a / b; }
__forceinline__ float fdividef(float a, float b) { return a / b; }
__forceinline__ float __saturatef(float x) { return fminf(fmaxf(x, 0), 1); }

// The C library's headers declare these names without defining them, so the types must agree.
#define HIPJIT_FAST(name) \
  extern "C" __forceinline__ float __##name(float x) noexcept { return name(x); }
HIPJIT_FAST(cosf)
HIPJIT_FAST(exp10f)
HIPJIT_FAST(expf)
HIPJIT_FAST(log10f)
HIPJIT_FAST(log2f)
HIPJIT_FAST(logf)
HIPJIT_FAST(sinf)
HIPJIT_FAST(tanf)
#undef HIPJIT_FAST
extern "C" __forceinline__ float __powf(float x, float y) noexcept { return powf(x, y); }
extern "C" __forceinline__ void __sincosf(float x, float* sine, float* cosine) noexcept {
  sincosf(x, sine, cosine);
}

template <class Type>
__forceinline__ Type __ldg(const Type* address) {
  return *address;
}

__forceinline__ long long clock64() { return __builtin_readcyclecounter(); }

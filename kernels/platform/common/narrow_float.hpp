// HIP's interfaces for half and bfloat16 differ only in their names, so macros define both.
#pragma once

#include <hipjit/kernels/platform/common/narrow_bits.hpp>

#define HIPJIT_NARROW_FUNCTION __device__ __forceinline__

/// `One` is the scalar, `Two` the pair, `member` holds the bits, and `name` is as in __float2half.
#define HIPJIT_NARROW_FLOAT(One, Two, member, name, Format) \
  HIPJIT_NARROW_TYPES(One, Two, member, Format)             \
  HIPJIT_NARROW_CONVERSIONS(One, Two, name, Format)         \
  HIPJIT_NARROW_ARITHMETIC(One, Two, Format)                \
  HIPJIT_NARROW_MATH(One, Two)                              \
  HIPJIT_NARROW_MEMORY(One)                                 \
  HIPJIT_NARROW_MEMORY(Two)

#define HIPJIT_NARROW_TYPES(One, Two, member, Format)                               \
  struct One##_raw {                                                                \
    unsigned short x;                                                               \
  };                                                                                \
  struct One {                                                                      \
    One() = default;                                                                \
    __device__ constexpr One(One##_raw raw) : member(raw.x) {}                      \
    HIPJIT_NARROW_FUNCTION One(float value) : member(Format::narrow(value)) {}      \
    HIPJIT_NARROW_FUNCTION One(double value) : member(Format::narrow(value)) {}     \
    template <class Integer, class = decltype(Integer() % 2)>                       \
    HIPJIT_NARROW_FUNCTION One(Integer value) : One(double(value)) {}               \
    HIPJIT_NARROW_FUNCTION operator float() const { return Format::widen(member); } \
    HIPJIT_NARROW_FUNCTION operator One##_raw() const { return {member}; }          \
                                                                                    \
    unsigned short member;                                                          \
  };                                                                                \
  struct alignas(4) Two {                                                           \
    Two() = default;                                                                \
    __device__ constexpr Two(One low, One high) : x(low), y(high) {}                \
                                                                                    \
    One x, y;                                                                       \
  };

#define HIPJIT_NARROW_ROUNDINGS(One, name, Integer, integer)                    \
  HIPJIT_NARROW_FUNCTION One __##integer##2##name##_rn(Integer x) { return x; } \
  HIPJIT_NARROW_FUNCTION Integer __##name##2##integer##_rn(One x) {             \
    return __float2##integer##_rn(x);                                           \
  }                                                                             \
  HIPJIT_NARROW_FUNCTION Integer __##name##2##integer##_rz(One x) {             \
    return __float2##integer##_rz(x);                                           \
  }                                                                             \
  HIPJIT_NARROW_FUNCTION Integer __##name##2##integer##_ru(One x) {             \
    return __float2##integer##_ru(x);                                           \
  }                                                                             \
  HIPJIT_NARROW_FUNCTION Integer __##name##2##integer##_rd(One x) {             \
    return __float2##integer##_rd(x);                                           \
  }

#define HIPJIT_NARROW_DIRECTED(One, function, Format, away)                 \
  HIPJIT_NARROW_FUNCTION One function(float x) {                            \
    return One##_raw{hipjit::platform::narrow_directed<Format>(x, (away))}; \
  }

#define HIPJIT_NARROW_CONVERSIONS(One, Two, name, Format)                                     \
  HIPJIT_NARROW_FUNCTION One __float2##name(float x) { return x; }                            \
  HIPJIT_NARROW_FUNCTION One __float2##name##_rn(float x) { return x; }                       \
  HIPJIT_NARROW_DIRECTED(One, __float2##name##_rz, Format, false)                             \
  HIPJIT_NARROW_DIRECTED(One, __float2##name##_ru, Format, x > 0)                             \
  HIPJIT_NARROW_DIRECTED(One, __float2##name##_rd, Format, x < 0)                             \
  HIPJIT_NARROW_FUNCTION One __double2##name(double x) { return x; }                          \
  HIPJIT_NARROW_FUNCTION float __##name##2##float(One x) { return x; }                        \
  HIPJIT_NARROW_ROUNDINGS(One, name, int, int)                                                \
  HIPJIT_NARROW_ROUNDINGS(One, name, unsigned, uint)                                          \
  HIPJIT_NARROW_ROUNDINGS(One, name, long long, ll)                                           \
  HIPJIT_NARROW_ROUNDINGS(One, name, unsigned long long, ull)                                 \
  HIPJIT_NARROW_FUNCTION unsigned short __##name##_as_ushort(One x) {                         \
    return x.operator One##_raw().x;                                                          \
  }                                                                                           \
  HIPJIT_NARROW_FUNCTION short __##name##_as_short(One x) { return __##name##_as_ushort(x); } \
  HIPJIT_NARROW_FUNCTION One __ushort_as_##name(unsigned short x) { return One##_raw{x}; }    \
  HIPJIT_NARROW_FUNCTION One __short_as_##name(short x) { return __ushort_as_##name(x); }     \
  HIPJIT_NARROW_FUNCTION Two make_##name##2(One low, One high) { return {low, high}; }        \
  HIPJIT_NARROW_FUNCTION Two __halves2##name##2(One low, One high) { return {low, high}; }    \
  HIPJIT_NARROW_FUNCTION Two __##name##2##name##2(One x) { return {x, x}; }                   \
  HIPJIT_NARROW_FUNCTION Two __float2##name##2_rn(float x) { return {x, x}; }                 \
  HIPJIT_NARROW_FUNCTION Two __floats2##name##2_rn(float x, float y) { return {x, y}; }       \
  HIPJIT_NARROW_FUNCTION Two __float22##name##2_rn(float2 x) { return {x.x, x.y}; }           \
  HIPJIT_NARROW_FUNCTION float2 __##name##22##float2(Two x) { return make_float2(x.x, x.y); } \
  HIPJIT_NARROW_FUNCTION One __low2##name(Two x) { return x.x; }                              \
  HIPJIT_NARROW_FUNCTION One __high2##name(Two x) { return x.y; }                             \
  HIPJIT_NARROW_FUNCTION float __low2float(Two x) { return x.x; }                             \
  HIPJIT_NARROW_FUNCTION float __high2float(Two x) { return x.y; }                            \
  HIPJIT_NARROW_FUNCTION Two __low2##name##2(Two x) { return {x.x, x.x}; }                    \
  HIPJIT_NARROW_FUNCTION Two __high2##name##2(Two x) { return {x.y, x.y}; }                   \
  HIPJIT_NARROW_FUNCTION Two __lows2##name##2(Two a, Two b) { return {a.x, b.x}; }            \
  HIPJIT_NARROW_FUNCTION Two __highs2##name##2(Two a, Two b) { return {a.y, b.y}; }           \
  HIPJIT_NARROW_FUNCTION Two __lowhigh2highlow(Two x) { return {x.y, x.x}; }

#define HIPJIT_NARROW_UNARY(One, Two, one, two, value)    \
  HIPJIT_NARROW_FUNCTION One one(One a) { return value; } \
  HIPJIT_NARROW_FUNCTION Two two(Two a) { return {one(a.x), one(a.y)}; }
#define HIPJIT_NARROW_BINARY(One, Two, one, two, value)          \
  HIPJIT_NARROW_FUNCTION One one(One a, One b) { return value; } \
  HIPJIT_NARROW_FUNCTION Two two(Two a, Two b) { return {one(a.x, b.x), one(a.y, b.y)}; }
#define HIPJIT_NARROW_OPERATOR(One, Two, op, name, value)                             \
  HIPJIT_NARROW_BINARY(One, Two, name, name##2, value)                                \
  HIPJIT_NARROW_BINARY(One, Two, name##_sat, name##2_sat, __saturatef(name(a, b)))    \
  HIPJIT_NARROW_BINARY(One, Two, operator op, operator op, name(a, b))                \
  HIPJIT_NARROW_FUNCTION One& operator op## = (One & a, One b) { return a = a op b; } \
  HIPJIT_NARROW_FUNCTION Two& operator op## = (Two & a, Two b) { return a = a op b; }
#define HIPJIT_NARROW_TEST(One, Two, name, holds)                    \
  HIPJIT_NARROW_FUNCTION bool __h##name(One left, One right) {       \
    const float a = left, b = right;                                 \
    return holds;                                                    \
  }                                                                  \
  HIPJIT_NARROW_FUNCTION Two __h##name##2(Two a, Two b) {            \
    return {float(__h##name(a.x, b.x)), float(__h##name(a.y, b.y))}; \
  }                                                                  \
  HIPJIT_NARROW_FUNCTION bool __hb##name##2(Two a, Two b) {          \
    return __h##name(a.x, b.x) && __h##name(a.y, b.y);               \
  }
#define HIPJIT_NARROW_COMPARISON(One, Two, op, name, ordered)                            \
  HIPJIT_NARROW_TEST(One, Two, name, ordered)                                            \
  HIPJIT_NARROW_TEST(One, Two, name##u, a != a || b != b || (ordered))                   \
  HIPJIT_NARROW_FUNCTION bool operator op(One a, One b) { return float(a) op float(b); } \
  HIPJIT_NARROW_FUNCTION bool operator op(Two a, Two b) { return a.x op b.x && a.y op b.y; }

#define HIPJIT_NARROW_ARITHMETIC(One, Two, Format)                                                \
  HIPJIT_NARROW_FUNCTION unsigned short __hipjit_bits(One a) { return a.operator One##_raw().x; } \
  HIPJIT_NARROW_UNARY(One, Two, __hneg, __hneg2,                                                  \
                      One##_raw{static_cast<unsigned short>(__hipjit_bits(a) ^ 0x8000)})          \
  HIPJIT_NARROW_UNARY(One, Two, __habs, __habs2,                                                  \
                      One##_raw{static_cast<unsigned short>(__hipjit_bits(a) & 0x7fff)})          \
  HIPJIT_NARROW_UNARY(One, Two, operator-, operator-, __hneg(a))                                  \
  HIPJIT_NARROW_UNARY(One, Two, operator+, operator+, a)                                          \
  HIPJIT_NARROW_OPERATOR(One, Two, +, __hadd,                                                     \
                         One##_raw{Format::add(__hipjit_bits(a), __hipjit_bits(b))})              \
  HIPJIT_NARROW_OPERATOR(One, Two, -, __hsub, a + -b)                                             \
  HIPJIT_NARROW_OPERATOR(One, Two, *, __hmul,                                                     \
                         One##_raw{Format::multiply(__hipjit_bits(a), __hipjit_bits(b))})         \
  HIPJIT_NARROW_OPERATOR(One, Two, /, __hdiv, float(a) / float(b))                                \
  HIPJIT_NARROW_FUNCTION Two __h2div(Two a, Two b) { return a / b; }                              \
  HIPJIT_NARROW_FUNCTION One __hfma(One a, One b, One c) {                                        \
    return One##_raw{Format::fma(__hipjit_bits(a), __hipjit_bits(b), __hipjit_bits(c))};          \
  }                                                                                               \
  HIPJIT_NARROW_FUNCTION Two __hfma2(Two a, Two b, Two c) {                                       \
    return {__hfma(a.x, b.x, c.x), __hfma(a.y, b.y, c.y)};                                        \
  }                                                                                               \
  HIPJIT_NARROW_FUNCTION One& operator++(One& a) { return a += One(1.0f); }                       \
  HIPJIT_NARROW_FUNCTION One& operator--(One& a) { return a -= One(1.0f); }                       \
  HIPJIT_NARROW_FUNCTION One operator++(One& a, int) {                                            \
    const One old = a;                                                                            \
    return ++a, old;                                                                              \
  }                                                                                               \
  HIPJIT_NARROW_FUNCTION One operator--(One& a, int) {                                            \
    const One old = a;                                                                            \
    return --a, old;                                                                              \
  }                                                                                               \
  HIPJIT_NARROW_COMPARISON(One, Two, ==, eq, a == b)                                              \
  HIPJIT_NARROW_COMPARISON(One, Two, !=, ne, a < b || a > b)                                      \
  HIPJIT_NARROW_COMPARISON(One, Two, <, lt, a < b)                                                \
  HIPJIT_NARROW_COMPARISON(One, Two, <=, le, a <= b)                                              \
  HIPJIT_NARROW_COMPARISON(One, Two, >, gt, a > b)                                                \
  HIPJIT_NARROW_COMPARISON(One, Two, >=, ge, a >= b)

#define HIPJIT_NARROW_LIBRARY(One, Two, name) \
  HIPJIT_NARROW_UNARY(One, Two, h##name, h2##name, name##f(a))
#define HIPJIT_NARROW_MATH(One, Two)                                      \
  HIPJIT_NARROW_FUNCTION bool __hisnan(One a) { return isnan(float(a)); } \
  HIPJIT_NARROW_FUNCTION bool __hisinf(One a) { return isinf(float(a)); } \
  HIPJIT_NARROW_BINARY(One, Two, __hmax, __hmax2, fmaxf(a, b))            \
  HIPJIT_NARROW_BINARY(One, Two, __hmin, __hmin2, fminf(a, b))            \
  HIPJIT_NARROW_UNARY(One, Two, hrcp, h2rcp, 1 / float(a))                \
  HIPJIT_NARROW_LIBRARY(One, Two, ceil)                                   \
  HIPJIT_NARROW_LIBRARY(One, Two, cos)                                    \
  HIPJIT_NARROW_LIBRARY(One, Two, exp)                                    \
  HIPJIT_NARROW_LIBRARY(One, Two, exp10)                                  \
  HIPJIT_NARROW_LIBRARY(One, Two, exp2)                                   \
  HIPJIT_NARROW_LIBRARY(One, Two, floor)                                  \
  HIPJIT_NARROW_LIBRARY(One, Two, log)                                    \
  HIPJIT_NARROW_LIBRARY(One, Two, log10)                                  \
  HIPJIT_NARROW_LIBRARY(One, Two, log2)                                   \
  HIPJIT_NARROW_LIBRARY(One, Two, rint)                                   \
  HIPJIT_NARROW_LIBRARY(One, Two, rsqrt)                                  \
  HIPJIT_NARROW_LIBRARY(One, Two, sin)                                    \
  HIPJIT_NARROW_LIBRARY(One, Two, sqrt)                                   \
  HIPJIT_NARROW_LIBRARY(One, Two, trunc)

// The CPU's shuffles and __ldg take any type.
#ifdef __HIP_PLATFORM_NVIDIA__
#define HIPJIT_NARROW_SHUFFLE(Type, name, Operand)                             \
  HIPJIT_NARROW_FUNCTION Type name(unsigned mask, Type value, Operand operand, \
                                   int width = warpSize) {                     \
    unsigned word = 0;                                                         \
    memcpy(&word, &value, sizeof value);                                       \
    word = name(mask, word, operand, width);                                   \
    memcpy(&value, &word, sizeof value);                                       \
    return value;                                                              \
  }
#define HIPJIT_NARROW_ACCESS(Type)                        \
  HIPJIT_NARROW_SHUFFLE(Type, __shfl_sync, int)           \
  HIPJIT_NARROW_SHUFFLE(Type, __shfl_up_sync, unsigned)   \
  HIPJIT_NARROW_SHUFFLE(Type, __shfl_down_sync, unsigned) \
  HIPJIT_NARROW_SHUFFLE(Type, __shfl_xor_sync, int)       \
  HIPJIT_NARROW_FUNCTION Type __ldg(const Type* address) { return *address; }
#else
#define HIPJIT_NARROW_ACCESS(Type)
#endif

#define HIPJIT_NARROW_MEMORY(Type)                                                              \
  HIPJIT_NARROW_ACCESS(Type)                                                                    \
  HIPJIT_NARROW_FUNCTION Type atomicAdd(Type* address, Type value) {                            \
    return hipjit::platform::update_narrow(address, [value](Type old) { return old + value; }); \
  }

// Macros that hipcc and nvcc sources use with no include.
// provides: INFINITY NAN HUGE_VAL HUGE_VALF NULL offsetof CHAR_BIT
// provides: M_E M_LOG2E M_LOG10E M_LN2 M_LN10 M_PI M_PI_2 M_PI_4 M_1_PI M_2_PI M_2_SQRTPI M_SQRT2
// provides: M_SQRT1_2 FLT_MAX FLT_MIN FLT_EPSILON DBL_MAX DBL_MIN DBL_EPSILON SCHAR_MAX SCHAR_MIN
// provides: UCHAR_MAX SHRT_MAX SHRT_MIN USHRT_MAX INT_MAX INT_MIN UINT_MAX LONG_MAX LONG_MIN
// provides: ULONG_MAX LLONG_MAX LLONG_MIN ULLONG_MAX INT32_MAX INT32_MIN UINT32_MAX INT64_MAX
// provides: INT64_MIN UINT64_MAX SIZE_MAX INT64_C UINT64_C
#pragma once
#pragma clang system_header

#include <hipjit/kernels/platform/common/math_constants.hpp>

#define INFINITY __builtin_inff()
#define NAN __builtin_nanf("")
#define HUGE_VAL __builtin_huge_val()
#define HUGE_VALF __builtin_huge_valf()
#define NULL __null
#define offsetof(type, member) __builtin_offsetof(type, member)
#define CHAR_BIT __CHAR_BIT__

#define FLT_MAX __FLT_MAX__
#define FLT_MIN __FLT_MIN__
#define FLT_EPSILON __FLT_EPSILON__
#define DBL_MAX __DBL_MAX__
#define DBL_MIN __DBL_MIN__
#define DBL_EPSILON __DBL_EPSILON__

#define SCHAR_MAX 127
#define SCHAR_MIN (-128)
#define UCHAR_MAX 255
#define SHRT_MAX 32767
#define SHRT_MIN (-32768)
#define USHRT_MAX 65535
#define INT_MAX __INT_MAX__
#define INT_MIN (-__INT_MAX__ - 1)
#define UINT_MAX (~0U)
#define LONG_MAX __LONG_MAX__
#define LONG_MIN (-__LONG_MAX__ - 1)
#define ULONG_MAX (~0UL)
#define LLONG_MAX __LONG_LONG_MAX__
#define LLONG_MIN (-__LONG_LONG_MAX__ - 1)
#define ULLONG_MAX (~0ULL)
#define INT32_MAX __INT_MAX__
#define INT32_MIN (-__INT_MAX__ - 1)
#define UINT32_MAX (~0U)
#define INT64_MAX __LONG_LONG_MAX__
#define INT64_MIN (-__LONG_LONG_MAX__ - 1)
#define UINT64_MAX (~0ULL)
#define SIZE_MAX __SIZE_MAX__
#define INT64_C(value) value##LL
#define UINT64_C(value) value##ULL

// The standard library's names that host code may use unqualified on a device. The host checks what
// each means where it is used, the library reads its verdicts, and the device defines them.
#pragma once

// Each list calls X(name, number of arguments), or X(name, type).
// clang-format off
#define HIPJIT_FLOAT_FUNCTIONS(X) \
  X(acos, 1) X(acosh, 1) X(asin, 1) X(asinh, 1) X(atan, 1) X(atan2, 2) X(atanh, 1) X(cbrt, 1) \
  X(ceil, 1) X(copysign, 2) X(cos, 1) X(cosh, 1) X(erf, 1) X(erfc, 1) X(exp, 1) X(exp2, 1) \
  X(expm1, 1) X(fabs, 1) X(fdim, 2) X(floor, 1) X(fma, 3) X(fmax, 2) X(fmin, 2) X(fmod, 2) \
  X(hypot, 2) X(lgamma, 1) X(llround, 1) X(log, 1) X(log10, 1) X(log1p, 1) X(log2, 1) \
  X(lround, 1) X(nearbyint, 1) X(nextafter, 2) X(pow, 2) X(remainder, 2) X(rint, 1) X(round, 1) \
  X(sin, 1) X(sinh, 1) X(sqrt, 1) X(tan, 1) X(tanh, 1) X(tgamma, 1) X(trunc, 1)
#define HIPJIT_FLOAT_TESTS(X) X(isfinite, 1) X(isinf, 1) X(isnan, 1) X(signbit, 1)

#define HIPJIT_INTEGER_NAMES(X) \
  X(int8_t, signed char) X(int16_t, short) X(int32_t, int) X(int64_t, long) X(ptrdiff_t, long) \
  X(uint8_t, unsigned char) X(uint16_t, unsigned short) X(uint32_t, unsigned) \
  X(uint64_t, unsigned long) X(size_t, unsigned long) X(ushort, unsigned short) X(uint, unsigned) \
  X(ulong, unsigned long)

/// BOTH stands for a function and for its twin whose name ends in f.
#define HIPJIT_PROBED_NAMES(BOTH, FUNCTION, TYPE) \
  HIPJIT_FLOAT_FUNCTIONS(BOTH) HIPJIT_FLOAT_TESTS(FUNCTION) \
  FUNCTION(abs, 1) FUNCTION(min, 2) FUNCTION(max, 2) FUNCTION(clamp, 3) HIPJIT_INTEGER_NAMES(TYPE)
// clang-format on

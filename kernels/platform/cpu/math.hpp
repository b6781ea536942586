// HIP's math functions. Parsing <cmath> would take longer than compiling most kernels, so the C
// library's functions are declared here, and the float overloads are templates, which give way to
// those of <cmath> if a source includes it.
#pragma once

#include <hipjit/kernels/platform/cpu/traits.hpp>

namespace hipjit {
namespace cpu {

template <class Type, class Result = float>
using IfFloat = platform::If<platform::Same<Type, float>::value, Result>;
template <class Type, class Result = Type>
using IfReal = platform::If<Kind<Type>::is_real, Result>;

constexpr double k_pi = 3.14159265358979323846;
constexpr double k_root_pi = 1.77245385090551602730;
constexpr double k_root_two = 1.41421356237309504880;

}  // namespace cpu
}  // namespace hipjit

// Were these declared globally, a source's own fmaxf would define the C function, whose calls Clang
// replaces with its built-in. As it is, the source clashes with a using-declaration, and is then
// compiled with templates in their place, which give way to its functions.
#define HIPJIT_DECLARE(Result, name, parameters) \
  namespace __hipjit_libm {                      \
  extern "C" Result name parameters noexcept;    \
  }
#ifdef HIPJIT_OWN_MATH_FUNCTIONS
#define HIPJIT_IMPORT(Result, name, parameters, arguments) \
  HIPJIT_DECLARE(Result, name, parameters)                 \
  template <int = 0>                                       \
  __forceinline__ Result name parameters {                 \
    return __hipjit_libm::name arguments;                  \
  }
#else
#define HIPJIT_IMPORT(Result, name, parameters, arguments) \
  HIPJIT_DECLARE(Result, name, parameters) using __hipjit_libm::name;
#endif

// `Result` and `parameters` are macros, which take the floating type.
#define HIPJIT_LIBM(Result, name, parameters, arguments)                        \
  HIPJIT_IMPORT(Result(double), name, (double x parameters(double)), arguments) \
  HIPJIT_IMPORT(Result(float), name##f, (float x parameters(float)), arguments) \
  HIPJIT_OVERLOAD(Result, name, parameters, arguments)
#define HIPJIT_OVERLOAD(Result, name, parameters, arguments)                                \
  template <class Type>                                                                     \
  __forceinline__ hipjit::cpu::IfFloat<Type, Result(float)> name(Type x parameters(Type)) { \
    return name##f arguments;                                                               \
  }
#define HIPJIT_REAL(Real) Real
#define HIPJIT_INT(Real) int
#define HIPJIT_LONG(Real) long
#define HIPJIT_LONG_LONG(Real) long long
#define HIPJIT_VOID(Real) void
#define HIPJIT_NO_MORE(Real)
#define HIPJIT_AND_REAL(Real) , Real y
#define HIPJIT_AND_TWO_REALS(Real) , Real y, Real z
#define HIPJIT_AND_THREE_REALS(Real) , Real y, Real z, Real w
#define HIPJIT_AND_INT(Real) , int y
#define HIPJIT_AND_LONG(Real) , long y
#define HIPJIT_AND_INT_OUT(Real) , int* y
#define HIPJIT_AND_REAL_OUT(Real) , Real* y
#define HIPJIT_AND_TWO_OUT(Real) , Real *y, Real *z
#define HIPJIT_AND_REAL_AND_INT_OUT(Real) , Real y, int *z
#define HIPJIT_UNARY(name) HIPJIT_LIBM(HIPJIT_REAL, name, HIPJIT_NO_MORE, (x))
#define HIPJIT_BINARY(name) HIPJIT_LIBM(HIPJIT_REAL, name, HIPJIT_AND_REAL, (x, y))

// clang-format off
HIPJIT_UNARY(acos) HIPJIT_UNARY(acosh) HIPJIT_UNARY(asin) HIPJIT_UNARY(asinh) HIPJIT_UNARY(atan)
HIPJIT_UNARY(atanh) HIPJIT_UNARY(cbrt) HIPJIT_UNARY(ceil) HIPJIT_UNARY(cos) HIPJIT_UNARY(cosh)
HIPJIT_UNARY(erf) HIPJIT_UNARY(erfc) HIPJIT_UNARY(exp) HIPJIT_UNARY(exp10) HIPJIT_UNARY(exp2)
HIPJIT_UNARY(expm1) HIPJIT_UNARY(fabs) HIPJIT_UNARY(floor) HIPJIT_UNARY(j0) HIPJIT_UNARY(j1)
HIPJIT_UNARY(lgamma) HIPJIT_UNARY(log) HIPJIT_UNARY(log10) HIPJIT_UNARY(log1p) HIPJIT_UNARY(log2)
HIPJIT_UNARY(logb) HIPJIT_UNARY(nearbyint) HIPJIT_UNARY(rint) HIPJIT_UNARY(round) HIPJIT_UNARY(sin)
HIPJIT_UNARY(sinh) HIPJIT_UNARY(sqrt) HIPJIT_UNARY(tan) HIPJIT_UNARY(tanh) HIPJIT_UNARY(tgamma)
HIPJIT_UNARY(trunc) HIPJIT_UNARY(y0) HIPJIT_UNARY(y1)
HIPJIT_BINARY(atan2) HIPJIT_BINARY(copysign) HIPJIT_BINARY(fdim) HIPJIT_BINARY(fmax)
HIPJIT_BINARY(fmin) HIPJIT_BINARY(fmod) HIPJIT_BINARY(hypot) HIPJIT_BINARY(nextafter)
HIPJIT_BINARY(pow) HIPJIT_BINARY(remainder)
HIPJIT_LIBM(HIPJIT_REAL, fma, HIPJIT_AND_TWO_REALS, (x, y, z))
HIPJIT_LIBM(HIPJIT_REAL, frexp, HIPJIT_AND_INT_OUT, (x, y))
HIPJIT_LIBM(HIPJIT_REAL, ldexp, HIPJIT_AND_INT, (x, y))
HIPJIT_LIBM(HIPJIT_REAL, modf, HIPJIT_AND_REAL_OUT, (x, y))
HIPJIT_LIBM(HIPJIT_REAL, remquo, HIPJIT_AND_REAL_AND_INT_OUT, (x, y, z))
HIPJIT_LIBM(HIPJIT_REAL, scalbln, HIPJIT_AND_LONG, (x, y))
HIPJIT_LIBM(HIPJIT_REAL, scalbn, HIPJIT_AND_INT, (x, y))
HIPJIT_LIBM(HIPJIT_INT, ilogb, HIPJIT_NO_MORE, (x))
HIPJIT_LIBM(HIPJIT_LONG, lrint, HIPJIT_NO_MORE, (x))
HIPJIT_LIBM(HIPJIT_LONG, lround, HIPJIT_NO_MORE, (x))
HIPJIT_LIBM(HIPJIT_LONG_LONG, llrint, HIPJIT_NO_MORE, (x))
HIPJIT_LIBM(HIPJIT_LONG_LONG, llround, HIPJIT_NO_MORE, (x))
HIPJIT_LIBM(HIPJIT_VOID, sincos, HIPJIT_AND_TWO_OUT, (x, y, z));
// clang-format on

HIPJIT_IMPORT(double, jn, (int n, double x), (n, x))
HIPJIT_IMPORT(float, jnf, (int n, float x), (n, x))
HIPJIT_IMPORT(double, yn, (int n, double x), (n, x))
HIPJIT_IMPORT(float, ynf, (int n, float x), (n, x))
HIPJIT_IMPORT(double, nan, (const char* tag), (tag))
HIPJIT_IMPORT(float, nanf, (const char* tag), (tag))
HIPJIT_IMPORT(int, abs, (int x), (x))
HIPJIT_IMPORT(long, labs, (long x), (x))
HIPJIT_IMPORT(long long, llabs, (long long x), (x))

template <class Type>
__forceinline__ hipjit::cpu::IfReal<Type> abs(Type x) {
  return fabs(x);
}
template <class Type>
__forceinline__ hipjit::platform::If<hipjit::cpu::Kind<Type>::is_wide_integer, Type> abs(Type x) {
  return x < 0 ? -x : x;
}

#define HIPJIT_CLASSIFY(name)                                    \
  template <class Type>                                          \
  __forceinline__ hipjit::cpu::IfReal<Type, bool> name(Type x) { \
    return __builtin_##name(x);                                  \
  }
HIPJIT_CLASSIFY(isfinite)
HIPJIT_CLASSIFY(isinf)
HIPJIT_CLASSIFY(isnan)
HIPJIT_CLASSIFY(signbit)

namespace hipjit {
namespace cpu {

/// sin(pi * x), exact at multiples of one half.
inline double sin_pi(double x) {
  const double turn = remainder(x, 2.0);
  const double size = fabs(turn);
  return copysign(sin(k_pi * (size > 0.5 ? 1 - size : size)), size == 0 || size == 1 ? x : turn);
}
inline double cos_pi(double x) { return sin_pi(0.5 - fabs(remainder(x, 2.0))); }

/// exp(x * x) * erfc(x), by a continued fraction where the factors would overflow.
inline double scaled_erfc(double x) {
  if (!(x > 8)) return exp(x * x) * (1 + fma(x, x, -x * x)) * erfc(x);
  double tail = x;
  for (int term = 24; term > 0; --term) tail = x + 0.5 * term / tail;
  return 1 / (k_root_pi * tail);
}

/// Newton's method on log(erfc), which is concave, from a point above the root.
inline double inverse_erfc(double y) {
  if (y > 1) return -inverse_erfc(2 - y);
  if (y == 1 || !(y > 0)) return sqrt(-log(y));
  double x = sqrt(-log(y));
  for (int step = 0; step < 8; ++step) {
    const double scaled = scaled_erfc(x);
    x += (log(scaled) - x * x - log(y)) * scaled * k_root_pi / 2;
  }
  return x;
}

inline double inverse_erf(double y) {
  if (!(fabs(y) < 0.5)) return copysign(inverse_erfc(1 - fabs(y)), y);
  double x = y * k_root_pi / 2;
  for (int step = 0; step < 5; ++step) x -= (erf(x) - y) * exp(x * x) * k_root_pi / 2;
  return x;
}

}  // namespace cpu
}  // namespace hipjit

// What HIP has beyond the C library. As templates, they give way to a newer library's too.
#define HIPJIT_EXTRA(Result, name, parameters, arguments, value) \
  template <int = 0>                                             \
  inline Result(double) name(double x parameters(double)) {      \
    return value;                                                \
  }                                                              \
  template <int = 0>                                             \
  inline Result(float) name##f(float x parameters(float)) {      \
    return value;                                                \
  }                                                              \
  HIPJIT_OVERLOAD(Result, name, parameters, arguments)
#define HIPJIT_EXTRA_UNARY(name, value) HIPJIT_EXTRA(HIPJIT_REAL, name, HIPJIT_NO_MORE, (x), value)

HIPJIT_EXTRA_UNARY(rsqrt, 1 / sqrt(x))
HIPJIT_EXTRA_UNARY(rcbrt, 1 / cbrt(x))
HIPJIT_EXTRA_UNARY(sinpi, hipjit::cpu::sin_pi(x))
HIPJIT_EXTRA_UNARY(cospi, hipjit::cpu::cos_pi(x))
HIPJIT_EXTRA_UNARY(erfcx, hipjit::cpu::scaled_erfc(x))
HIPJIT_EXTRA_UNARY(erfinv, hipjit::cpu::inverse_erf(x))
HIPJIT_EXTRA_UNARY(erfcinv, hipjit::cpu::inverse_erfc(x))
HIPJIT_EXTRA_UNARY(normcdf, erfc(-x / hipjit::cpu::k_root_two) / 2)
HIPJIT_EXTRA_UNARY(normcdfinv, -hipjit::cpu::k_root_two* hipjit::cpu::inverse_erfc(2.0 * x))
HIPJIT_EXTRA(HIPJIT_REAL, rhypot, HIPJIT_AND_REAL, (x, y), 1 / hypot(x, y))
HIPJIT_EXTRA(HIPJIT_REAL, norm3d, HIPJIT_AND_TWO_REALS, (x, y, z), hypot(hypot(x, y), z))
HIPJIT_EXTRA(HIPJIT_REAL, rnorm3d, HIPJIT_AND_TWO_REALS, (x, y, z), 1 / hypot(hypot(x, y), z))
HIPJIT_EXTRA(HIPJIT_REAL, norm4d, HIPJIT_AND_THREE_REALS, (x, y, z, w), hypot(norm3d(x, y, z), w))
HIPJIT_EXTRA(HIPJIT_REAL, rnorm4d, HIPJIT_AND_THREE_REALS, (x, y, z, w), 1 / norm4d(x, y, z, w))
HIPJIT_EXTRA(HIPJIT_VOID, sincospi, HIPJIT_AND_TWO_OUT, (x, y, z),
             void((*y = hipjit::cpu::sin_pi(x), *z = hipjit::cpu::cos_pi(x))))

#define HIPJIT_MIN_MAX(Result, Left, Right)    \
  template <int = 0>                           \
  constexpr Result min(Left a, Right b) {      \
    return static_cast<Result>(b) < a ? b : a; \
  }                                            \
  template <int = 0>                           \
  constexpr Result max(Left a, Right b) {      \
    return static_cast<Result>(a) < b ? b : a; \
  }
#define HIPJIT_INTEGER_MIN_MAX(Type)                          \
  HIPJIT_MIN_MAX(Type, Type, Type)                            \
  HIPJIT_MIN_MAX(unsigned Type, unsigned Type, unsigned Type) \
  HIPJIT_MIN_MAX(unsigned Type, unsigned Type, Type)          \
  HIPJIT_MIN_MAX(unsigned Type, Type, unsigned Type)
#define HIPJIT_REAL_MIN_MAX(Result, Left, Right) \
  template <int = 0>                             \
  __forceinline__ Result min(Left a, Right b) {  \
    return fmin(Result(a), Result(b));           \
  }                                              \
  template <int = 0>                             \
  __forceinline__ Result max(Left a, Right b) {  \
    return fmax(Result(a), Result(b));           \
  }
HIPJIT_INTEGER_MIN_MAX(int)
HIPJIT_INTEGER_MIN_MAX(long)
HIPJIT_INTEGER_MIN_MAX(long long)
HIPJIT_REAL_MIN_MAX(float, float, float)
HIPJIT_REAL_MIN_MAX(double, double, double)
HIPJIT_REAL_MIN_MAX(double, float, double)
HIPJIT_REAL_MIN_MAX(double, double, float)

#undef HIPJIT_AND_INT
#undef HIPJIT_AND_INT_OUT
#undef HIPJIT_AND_LONG
#undef HIPJIT_AND_REAL
#undef HIPJIT_AND_REAL_AND_INT_OUT
#undef HIPJIT_AND_REAL_OUT
#undef HIPJIT_AND_THREE_REALS
#undef HIPJIT_AND_TWO_OUT
#undef HIPJIT_AND_TWO_REALS
#undef HIPJIT_BINARY
#undef HIPJIT_CLASSIFY
#undef HIPJIT_DECLARE
#undef HIPJIT_EXTRA
#undef HIPJIT_EXTRA_UNARY
#undef HIPJIT_IMPORT
#undef HIPJIT_INT
#undef HIPJIT_INTEGER_MIN_MAX
#undef HIPJIT_LIBM
#undef HIPJIT_LONG
#undef HIPJIT_LONG_LONG
#undef HIPJIT_MIN_MAX
#undef HIPJIT_NO_MORE
#undef HIPJIT_OVERLOAD
#undef HIPJIT_REAL
#undef HIPJIT_REAL_MIN_MAX
#undef HIPJIT_UNARY
#undef HIPJIT_VOID

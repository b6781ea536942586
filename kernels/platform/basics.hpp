// The little that both the library's host code and its kernels use. Any compiler can include it.
#pragma once

#include <hipjit/portable/traits.hpp>

#define HIPJIT_ALWAYS_INLINE __attribute__((always_inline))
#if defined(__HIPCC__) || defined(__CUDACC__) || defined(__HIPCC_RTC__)
#define HIPJIT_INLINE __device__ inline HIPJIT_ALWAYS_INLINE
#else
#define HIPJIT_INLINE inline HIPJIT_ALWAYS_INLINE
#endif

namespace hipjit::kernels {

/// A position in a range, or its length.
using Index = long;

template <class T>
HIPJIT_PORTABLE constexpr T lesser(T a, T b) {
  return b < a ? b : a;
}
template <class T>
HIPJIT_PORTABLE constexpr T greater_of(T a, T b) {
  return a < b ? b : a;
}
/// For amounts that are not negative.
template <class T, class U>
HIPJIT_PORTABLE constexpr T divide_up(T amount, U step) {
  return (amount + step - 1) / step;
}

}  // namespace hipjit::kernels

// Scans and reductions across a wave. Operands keep their order, and `op` sees only real values.
#pragma once

#include <hipjit/kernels/wave/shuffle.hpp>

namespace hipjit::kernels {

/// Steps across a wave are unrolled only for values that fit a few registers.
template <class T>
inline constexpr int wave_unroll = sizeof(T) <= 32 ? 6 : 1;

/// Combines this lane's value with those of the `reach` lanes before it; reach < width.
template <int width = wave_size, class T, class Op>
HIPJIT_INLINE T wave_inclusive_scan(T value, const Op& op, int reach = lane_id() % width) {
  constexpr int unroll = wave_unroll<T>;
#pragma unroll unroll
  for (int step = 1; step < width; step *= 2) {
    const T before = shuffle_up(value, step);
    if (step <= reach) value = static_cast<T>(op(before, value));
  }
  return value;
}

/// Combines this lane's value with those of the `reach` lanes after it; reach < width. With the
/// default, the first lane of each group of `width` gets the group's total.
template <int width = wave_size, class T, class Op>
HIPJIT_INLINE T wave_reduce(T value, const Op& op, int reach = width - 1 - lane_id() % width) {
  constexpr int unroll = wave_unroll<T>;
#pragma unroll unroll
  for (int step = 1; step < width; step *= 2) {
    const T after = shuffle_down(value, step);
    if (step <= reach) value = static_cast<T>(op(value, after));
  }
  return value;
}

template <class T>
HIPJIT_INLINE T wave_inclusive_sum(T value) {
  return wave_inclusive_scan(value, [](T a, T b) { return a + b; });
}

}  // namespace hipjit::kernels

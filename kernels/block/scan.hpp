// A sum across the block, for counters.
#pragma once

#include <hipjit/kernels/warp/scan.hpp>

namespace hipjit::kernels {

/// Lives in shared memory. Put a block_barrier() between two uses.
template <class T, int threads>
struct BlockSum {
  static constexpr int waves = threads / wave_size;

  T wave_totals[waves];

  /// The sum of `value` over the threads before this one; `total` gets the sum over all.
  HIPJIT_INLINE T exclusive(T value, T& total) {
    const T inclusive = wave_inclusive_sum(value);
    if (lane_id() == wave_size - 1) wave_totals[wave_id()] = inclusive;
    block_barrier();
    T before = inclusive - value;
    total = 0;
#pragma unroll
    for (int wave = 0; wave < waves; ++wave) {
      if (wave == wave_id()) before += total;
      total += wave_totals[wave];
    }
    return before;
  }
};

}  // namespace hipjit::kernels

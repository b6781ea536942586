// Carries a scan or a reduction from each wave across a block. Every thread makes each call, and a
// block barrier must separate two calls of the same specialisation.
#pragma once

#include <hipjit/kernels/wave/scan.hpp>

namespace hipjit::kernels {

/// Combines, for thread 0, the totals that the first lanes of the first few waves have. `is_used`
/// says whether the wave with this lane's number is among those.
template <int waves, class T, class Op>
HIPJIT_INLINE T reduce_across_waves(T total, const Op& op, bool is_used = true) {
  if constexpr (waves > 1) {
    __shared__ Uninitialized<T, waves> totals;
    if (lane_id() == 0) totals[wave_id()] = total;
    block_barrier();
    if (wave_id() == 0) {
      const int used = count_ones(ballot(is_used && lane_id() < waves));
      total = wave_reduce<waves>(totals[lane_id() % waves], op, used - 1 - lane_id());
    }
  }
  return total;
}

/// Each wave's `total` is that of its lane `holder`. Replaces it by the total of the waves before,
/// except in wave 0, and returns that of all waves.
template <int waves, class T, class Op>
HIPJIT_INLINE T scan_across_waves(T& total, const Op& op, int holder = 0) {
  if constexpr (waves == 1) {
    return total;
  } else {
    __shared__ Uninitialized<T, waves> totals;
    if (lane_id() == holder) totals[wave_id()] = total;
    block_barrier();
    const T scanned = wave_inclusive_scan<waves>(totals[lane_id() % waves], op,
                                                 lane_id() < waves ? lane_id() : 0);
    total = broadcast(scanned, greater_of(wave_id() - 1, 0));
    return broadcast(scanned, waves - 1);
  }
}

}  // namespace hipjit::kernels

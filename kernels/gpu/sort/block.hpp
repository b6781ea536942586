// Small things that a block of a sort does together.
#pragma once

#include <hipjit/kernels/platform/sorting.hpp>

namespace hipjit::kernels::sort {

/// Calls `visit(slot, position)` for the positions thread_id() + slot * threads below `count`.
template <int threads, int items, class Visit>
HIPJIT_INLINE void for_each_slot(int count, const Visit& visit) {
  const int left = count - thread_id();
#pragma unroll
  for (int slot = 0; slot < items; ++slot) {
    if (slot * threads >= left) break;
    visit(slot, thread_id() + slot * threads);
  }
}

/// Each wave holds consecutive items of a tile, and consecutive lanes hold consecutive ones.
template <int items>
struct WaveSlots {
  static HIPJIT_INLINE int position(int slot) {
    return wave_id() * (items - 1) * wave_size + thread_id() + slot * wave_size;
  }
  static HIPJIT_INLINE bool is_real(int slot, int count) {
    return slot * wave_size < count - position(0);
  }
  static HIPJIT_INLINE bool is_partial(int count) {
    return (wave_id() + 1) * items * wave_size > count;
  }
  static HIPJIT_INLINE bool is_idle(int count) { return wave_id() * items * wave_size >= count; }

  template <class T>
  static HIPJIT_INLINE void stage(const T (&own)[items], int count, T* staged) {
    if (is_idle(count)) return;
#pragma unroll
    for (int i = 0; i < items; ++i) staged[position(i)] = own[i];
  }
};

/// Lives in shared memory. Put a block barrier between two uses.
template <class T, int threads>
struct PrefixSum {
  T wave_totals[threads / wave_size];

  /// The sum of `value` over the threads before this one.
  HIPJIT_INLINE T before(T value) {
    const T inclusive = wave_inclusive_sum(value);
    if (lane_id() == wave_size - 1) wave_totals[wave_id()] = inclusive;
    block_barrier();
    return inclusive - value + wave_total(lane_id() < wave_id() ? wave_totals[lane_id()] : 0);
  }
};

/// Finds the least and greatest prefix in a block. Lives in shared memory.
template <class Prefix, int threads>
struct PrefixRange {
  static constexpr int waves = threads / wave_size;

  Prefix lows[waves];
  Prefix inverted_highs[waves];

  template <int items>
  HIPJIT_INLINE void find(const Prefix (&prefixes)[items], Prefix& low, Prefix& high) {
    low = high = prefixes[0];
#pragma unroll
    for (int i = 1; i < items; ++i) {
      low = lesser(low, prefixes[i]);
      high = greater_of(high, prefixes[i]);
    }
    low = wave_least(low);
    high = wave_least(~high);
    if (lane_id() == 0) {
      lows[wave_id()] = low;
      inverted_highs[wave_id()] = high;
    }
    block_barrier();
    const int wave = lesser(lane_id(), waves - 1);
    low = wave_least(lows[wave]);
    high = ~wave_least(inverted_highs[wave]);
  }
};

}  // namespace hipjit::kernels::sort

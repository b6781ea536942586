// Puts a prefix in one of many evenly spaced bins, with a few instructions and no comparison.
#pragma once

#include <hipjit/kernels/interface/sort/records.hpp>
#include <hipjit/kernels/platform/sorting.hpp>

namespace hipjit::kernels::sort {

/// The top 32 bits of `distance << shift`.
template <class Prefix>
HIPJIT_INLINE unsigned leading_word(Prefix distance, int shift) {
  return static_cast<unsigned>((distance << shift) >> (8 * sizeof(Prefix) - 32));
}

/// bins < 2^15. If there are more bins than prefixes in the range, no two share one.
template <class Order>
HIPJIT_INLINE LinearMap linear_map_for(typename Order::Prefix low, typename Order::Prefix high,
                                       int bins) {
  const typename Order::Prefix span = (high - low) | (high == low ? 1 : 0);
  LinearMap map = {low, high, 0, static_cast<int>(8 * sizeof(span)) - 1 - highest_bit(span), 0, 0};
  // Slightly short of all the bins, so that no rounding carries `high` beyond the last.
  const float reach = static_cast<float>(bins) * (1 - 0x1p-20F);
  map.multiplier =
      static_cast<unsigned>(reach * 0x1p48F / static_cast<float>(leading_word(span, map.shift)));

  if constexpr (Order::starts_with_float) {
    const float least = Order::leading_value(low);
    const float most = Order::leading_value(high);
    const float width = most - least;
    // Within a factor of two, bits are as even as values, and more precise.
    const bool spans_exponents = width > least && width > -most;
    // The bounds on the width keep the scale a finite float, and every difference a normal one.
    if (spans_exponents && width > 0x1p-90F && width < 0x1p100F &&
        span >= static_cast<unsigned>(bins)) {
      map.value_scale = reach * 0x1p16F / width;
      map.lowest_value = least;
    }
  }
  return map;
}

/// Where each prefix falls: its bin, and 16 bits of fraction. All must lie in the map's range.
template <class Order, int items>
HIPJIT_INLINE void find_fine_bins(const LinearMap& map,
                                  const typename Order::Prefix (&prefixes)[items],
                                  unsigned (&fine_bins)[items]) {
  if constexpr (Order::starts_with_float) {
    if (map.value_scale != 0) {
#pragma unroll
      for (int i = 0; i < items; ++i) {
        fine_bins[i] = static_cast<int>((Order::leading_value(prefixes[i]) - map.lowest_value) *
                                        map.value_scale);
      }
      return;
    }
  }
  const auto low = static_cast<typename Order::Prefix>(map.low);
#pragma unroll
  for (int i = 0; i < items; ++i)
    fine_bins[i] = high_product(leading_word(prefixes[i] - low, map.shift), map.multiplier);
}

template <class Order, int items>
HIPJIT_INLINE void find_bins(const LinearMap& map, const typename Order::Prefix (&prefixes)[items],
                             int (&bins)[items]) {
  unsigned fine_bins[items];
  find_fine_bins<Order>(map, prefixes, fine_bins);
#pragma unroll
  for (int i = 0; i < items; ++i) bins[i] = static_cast<int>(fine_bins[i] >> 16);
}

}  // namespace hipjit::kernels::sort

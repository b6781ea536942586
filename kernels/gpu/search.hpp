// Binary searches that are quicker where the values are sorted, though nobody has said so.
//
// A wave takes consecutive values, and first finds the bounds of the first and the last. If the
// bounds of all the others lie between those, as two items of the range can show, the searches need
// look only there. Values are never compared with each other, which the comparator may not allow.
#pragma once

#include <hipjit/kernels/interface/search.hpp>
#include <hipjit/kernels/operands/searches.hpp>
#include <hipjit/kernels/wave/shuffle.hpp>

namespace hipjit::kernels {

/// Each half of the wave finds the bound of its own value, with a probe for each lane at each step.
template <class Search, class T>
HIPJIT_INLINE Index search_by_half_wave(const Search& search, const T& value) {
  constexpr int lanes = wave_size / 2;
  constexpr int lane_bits = lanes == 32 ? 5 : 4;
  const int half = lane_id() / lanes;
  Index low = 0;
#pragma unroll 1
  for (int shift = highest_bit(static_cast<unsigned long>(search.length)) / lane_bits * lane_bits;
       shift >= 0; shift -= lane_bits) {
    const Index probe = low + (Index{lane_id() % lanes + 1} << shift) - 1;
    const bool is_passed = probe < search.length && search.is_passed(probe, value);
    const LaneMask votes = ballot(is_passed) >> (half * lanes) & (all_lanes >> lanes);
    low += Index{count_ones(votes)} << shift;
  }
  return low;
}

template <class Search, class Values, class Output>
template <const SearchConfig& config>
HIPJIT_INLINE void SearchValues<Search, Values, Output>::execute() const {
  constexpr int items = config.items;
  const Index begin = (block_id() * (config.threads / wave_size) + wave_id()) * items * wave_size;
  if (begin >= count) return;
  const auto last = static_cast<int>(lesser<Index>(count - begin, items * wave_size)) - 1;
  typename Values::Value own[items];
#pragma unroll
  for (int i = 0; i < items; ++i)
    own[i] = values.load(begin + lesser(lane_id() + i * wave_size, last));

  const bool has_first = lane_id() < wave_size / 2;
  const Index end = search_by_half_wave(
      search, shuffle(either(has_first, own[0], own[items - 1]), has_first ? 0 : wave_size - 1));
  const Index low = shuffle(end, 0);
  const Index high = shuffle(end, wave_size - 1);
  bool is_between = low <= high;
#pragma unroll
  for (int i = 0; i < items; ++i) {
    is_between &= low == 0 || search.is_passed(low - 1, own[i]);
    is_between &= high == search.length || !search.is_passed(high, own[i]);
  }

  Index found[items];
  if (ballot(!is_between) == 0) {
    search.each_between(own, low, high, found);
  } else {
    // One after another, since far-flung searches that take their steps together crowd the cache.
#pragma unroll
    for (int i = 0; i < items; ++i) found[i] = search(own[i]);
  }
#pragma unroll
  for (int i = 0; i < items; ++i) {
    if (lane_id() + i * wave_size <= last)
      output.store(begin + lane_id() + i * wave_size, found[i]);
  }
}

}  // namespace hipjit::kernels

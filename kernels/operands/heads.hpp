// Where a scan starts afresh. Item 0 always does. Every kind of heads has:
//
//   mark(share, masks)   for each of a thread's runs, a bit for each item that is a head
//
// cpu/heads.hpp reads them for a CPU core.
#pragma once

#include <hipjit/kernels/operands/pointer.hpp>
#include <hipjit/kernels/platform/memory.hpp>

namespace hipjit::kernels {

/// No head but the first item, which the scan marks itself.
struct SingleHead {
  template <int run, int runs>
  HIPJIT_INLINE void mark(const Share<run>&, unsigned (&masks)[runs]) const {
#pragma unroll
    for (unsigned& mask : masks) mask = 0;
  }
};

struct RowHeads {
  Index length;
  unsigned pattern;  ///< The bits at multiples of the length.

  template <int run, int runs>
  HIPJIT_INLINE void mark(const Share<run>& share, unsigned (&masks)[runs]) const {
    const Index step = share.stride % static_cast<int>(lesser<Index>(length, share.stride + 1));
    Index to_go = distance_from(share.base + share.first);
#pragma unroll
    for (int r = 0; r < runs; ++r) {
      masks[r] = to_go < run ? (pattern << to_go) & ((1U << run) - 1) : 0;
      to_go += to_go < step ? length - step : -step;
    }
  }
  HIPJIT_INLINE Index distance_from(Index index) const {
    const Index past = index % length;
    return past == 0 ? 0 : length - past;
  }
};

/// One bit for each item, which a HeadMarker has set.
struct BitHeads {
  const unsigned* bits;

  template <int run, int runs>
  HIPJIT_INLINE void mark(const Share<run>& share, unsigned (&masks)[runs]) const {
    static_assert(32 % run == 0);
#pragma unroll
    for (int r = 0; r < runs; ++r) {
      const auto index = static_cast<meta::Size>(share.index(r * run));
      masks[r] = (bits[index / 32] >> index % 32) & ((1U << run) - 1);
    }
  }
};

template <class Keys, class Equal>
struct KeyHeads {
  using Key = typename Keys::Value;

  Keys keys;
  Equal equal;

  HIPJIT_INLINE void prefetch(Index first, int count) const { prefetch_from(keys, first, count); }
  HIPJIT_INLINE bool differ(const Key& a, const Key& b) const { return !equal(a, b); }
  HIPJIT_INLINE bool is_head(Index index) const {
    return index == 0 || differ(keys.load(index - 1), keys.load(index));
  }

  template <int run, int runs>
  HIPJIT_INLINE void mark(const Share<run>& share, unsigned (&masks)[runs]) const {
    Key own[run * runs];
    mark(share, masks, own);
  }
  /// Also gives the share's keys.
  template <int run, int runs>
  HIPJIT_INLINE void mark(const Share<run>& share, unsigned (&masks)[runs],
                          Key (&own)[run * runs]) const {
    keys.load(share, own);
#pragma unroll
    for (int r = 0; r < runs; ++r) {
      const Index index = share.index(r * run);
      masks[r] =
          differ(keys.load(greater_of<Index>(index - 1, 0)), own[r * run]) || index == 0 ? 1 : 0;
#pragma unroll
      for (int i = 1; i < run; ++i)
        masks[r] |= differ(own[r * run + i - 1], own[r * run + i]) ? 1U << i : 0;
    }
  }
};

/// Stores only the items in [first, last).
template <class Output>
struct Window {
  const Output& output;
  Index first;
  Index last;

  HIPJIT_INLINE bool covers(Index from, Index to) const { return first <= from && to <= last; }
  template <class From>
  HIPJIT_INLINE void store(Index index, const From& value) const {
    if (covers(index, index + 1)) output.store(index, value);
  }
};

/// Stores only the items that lie in some segment.
template <class Output, class Offsets>
struct WithinSegments {
  Output output;
  Offsets offsets;
  Index segments;

  HIPJIT_INLINE Window<Output> window() const {
    return {output, static_cast<Index>(offsets.load(0)),
            static_cast<Index>(offsets.load(segments))};
  }
  template <class From>
  HIPJIT_INLINE void store(Index index, const From& value) const {
    window().store(index, value);
  }
};

/// An operator on offsets, which sets the bit of each that lies among the items.
struct HeadMarker {
  Index items;
  unsigned* bits;

  template <class Offset>
  HIPJIT_INLINE void operator()(const Offset& offset) const {
    const auto head = static_cast<meta::Size>(offset);
    if (head < static_cast<meta::Size>(items)) set_bits(&bits[head / 32], 1U << head % 32);
  }
};

HIPJIT_INLINE HeadMarker make_head_marker(Index items, unsigned* bits) { return {items, bits}; }
HIPJIT_INLINE SingleHead make_single_head() { return {}; }
HIPJIT_INLINE RowHeads make_row_heads(Index length, unsigned pattern) { return {length, pattern}; }
HIPJIT_INLINE BitHeads make_bit_heads(const unsigned* bits) { return {bits}; }
template <class Keys, class Equal>
HIPJIT_INLINE KeyHeads<Keys, Equal> make_key_heads(const Keys& keys, const Equal& equal) {
  return {keys, equal};
}
template <class Output, class Offsets>
HIPJIT_INLINE WithinSegments<Output, Offsets> make_within_segments(const Output& output,
                                                                   const Offsets& offsets,
                                                                   Index segments) {
  return {output, offsets, segments};
}

}  // namespace hipjit::kernels

// How the items of a sort are divided.
#pragma once

#include <hipjit/kernels/operands/pointer.hpp>

namespace hipjit::kernels::sort {

/// Segments given by offsets, or with None for those, rows of one length.
template <class Offsets>
struct Segments {
  Offsets offsets;
  Index count;
  Index row_length;
  Index items;

  /// Never outside the items, whatever the offsets say.
  HIPJIT_INLINE Index start(Index segment) const {
    if constexpr (is_none<Offsets>) {
      return segment * row_length;
    } else {
      return lesser(greater_of<Index>(static_cast<Index>(offsets.load(segment)), 0), items);
    }
  }

  /// The number of segments that start before `position`.
  HIPJIT_INLINE Index before(Index position) const {
    Index low = 0;
    for (Index high = count; low < high;) {
      const Index middle = (low + high) >> 1;
      if (start(middle) < position) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }
};

}  // namespace hipjit::kernels::sort

namespace hipjit::kernels {

template <class Offsets>
HIPJIT_INLINE sort::Segments<Offsets> make_sort_segments(const Offsets& offsets, Index count,
                                                         Index row_length, Index items) {
  return {offsets, count, row_length, items};
}

}  // namespace hipjit::kernels

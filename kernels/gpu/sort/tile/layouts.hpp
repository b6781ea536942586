// How a tile on chip is divided into segments. Each layout finds the segment around a position;
// beyond the last segment the answer means nothing.
#pragma once

#include <hipjit/kernels/platform/sorting.hpp>

namespace hipjit::kernels::sort {

struct Extent {
  int begin;
  int end;
};

struct OneSegment {
  static constexpr bool is_packed = false;

  int count;

  HIPJIT_INLINE Extent around(int /*position*/) const { return {0, count}; }
};

struct PackedRows {
  static constexpr bool is_packed = true;

  int length;
  unsigned reciprocal;

  /// Rows and tiles are shorter than 2^15, for which the reciprocal is exact.
  HIPJIT_INLINE explicit PackedRows(int row_length)
      : length(row_length), reciprocal((1U << 31) / row_length + 1) {}

  HIPJIT_INLINE int row_of(int position) const {
    return static_cast<int>(high_product(2U * position, reciprocal));
  }

  HIPJIT_INLINE Extent around(int position) const {
    const int begin = row_of(position) * length;
    return {begin, begin + length};
  }
};

/// Segments of any lengths. Lives in shared memory: clear(), a barrier, mark() each, a barrier.
template <int capacity>
struct PackedSegments {
  static constexpr bool is_packed = true;
  static constexpr int words = capacity / 32 + 1;

  unsigned bounds[words];        ///< A bit for each position where a segment begins or ends.
  unsigned short begins[words];  ///< Of the segment that reaches into a word from before it.
  unsigned short ends[words];    ///< Of the one that reaches beyond it.

  template <int threads>
  HIPJIT_INLINE void clear() {
    for (int word = thread_id(); word < words; word += threads) {
      bounds[word] = word == 0 ? 1 : 0;
      begins[word] = ends[word] = 0;
    }
  }

  HIPJIT_INLINE void mark(Extent segment) {
    atomicOr(&bounds[segment.end / 32], 1U << (segment.end % 32));
    for (int word = segment.begin / 32; word < segment.end / 32; ++word) {
      ends[word] = static_cast<unsigned short>(segment.end);
      begins[word + 1] = static_cast<unsigned short>(segment.begin);
    }
  }

  HIPJIT_INLINE Extent around(int position) const {
    const int word = position >> 5;
    const unsigned up_to = (2U << (position & 31)) - 1;
    const unsigned before = bounds[word] & up_to;
    const unsigned after = bounds[word] & ~up_to;
    return {before != 0 ? word * 32 + highest_bit(before) : begins[word],
            after != 0 ? word * 32 + lowest_bit(after) : ends[word]};
  }
};

}  // namespace hipjit::kernels::sort

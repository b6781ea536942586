// Which items of a tile a thread loads or stores, in runs that one wide access can move.
#pragma once

#include <hipjit/kernels/platform/bytes.hpp>

namespace hipjit::kernels {

/// A thread's share of the `count` items that start at `base`: runs of `run` consecutive items,
/// the first at `first` and the others `stride` apart. Both are multiples of `run`; count > 0.
///
/// A load fills the slots beyond `count` with copies of real items, so that operators never see
/// garbage. A store skips them.
template <int run, bool backward = false>
struct Share {
  Index base;
  int first;
  int stride;
  int count;

  /// Where in the tile the thread's slot lies.
  HIPJIT_INLINE int offset(int slot) const { return first + slot / run * stride + slot % run; }
  HIPJIT_INLINE bool holds(int slot) const { return offset(slot) < count; }
  /// The index of the slot's item, or of the last item if the slot is beyond it.
  HIPJIT_INLINE Index index(int slot) const {
    const int clamped = lesser(offset(slot), count - 1);
    return backward ? base - clamped : base + clamped;
  }
  /// The same items, as the iterator beneath a reverse iterator numbers them.
  HIPJIT_INLINE Share<run, !backward> mirrored() const { return {-1 - base, first, stride, count}; }
};

struct Stretch {
  Index first;
  Index last;
};

/// This block's part of `count` items, when all blocks take about as many. It may be empty.
HIPJIT_INLINE Stretch even_part(Index count) {
  if (block_count() == 1) return {0, count};
  const Index length = (divide_up(count, block_count()) + 63) & -64;
  return {block_id() * length, lesser((block_id() + 1) * length, count)};
}

/// Consecutive threads take consecutive runs.
template <int run, int threads>
HIPJIT_INLINE Share<run> striped_share(Index base, int count) {
  return {base, thread_id() * run, threads * run, count};
}

}  // namespace hipjit::kernels

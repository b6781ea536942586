// Sends a segment or bucket to whatever it needs next.
#pragma once

#include <hipjit/kernels/platform/memory.hpp>
#include <hipjit/kernels/sort/segments.hpp>
#include <hipjit/kernels/sort/work.hpp>

namespace hipjit::kernels::sort {

/// The items must lie where the queues' level reads from.
HIPJIT_INLINE void route(const Queues& queues, Index begin, Index size, Index wanted, Place place) {
  if (size <= queues.leaf_capacity || queues.partitions == nullptr) {
    queues.leaves[fetch_add(&queues.counters->leaves, 1UL)] = {begin, size, 0, place, Need::sort};
    return;
  }
  Partition& partition =
      queues.partitions[fetch_add(&queues.counters->levels[queues.depth].partitions, 1UL)];
  partition.begin = begin;
  partition.size = size;
  partition.wanted = wanted;
}

/// For a copy or a fill, which many blocks can share.
HIPJIT_INLINE void route_in_pieces(const Queues& queues, Leaf whole) {
  const Index pieces = divide_up(whole.size, k_copied_piece);
  Leaf* const leaves =
      queues.leaves + fetch_add(&queues.counters->leaves, static_cast<unsigned long>(pieces));
#pragma unroll 1
  for (Index piece = 0; piece < pieces; ++piece) {
    const Index skipped = piece * k_copied_piece;
    leaves[piece] = {whole.begin + skipped, lesser(k_copied_piece, whole.size - skipped),
                     whole.prefix, whole.place, whole.need};
  }
}

/// One thread for each window of `width` positions. The segments that start in a window share a
/// tile; only the last of them can reach beyond it, and that one is routed by itself.
///
/// Offsets that fall are never followed, and no list can overflow.
template <class Config, class Offsets>
HIPJIT_INLINE void find_windows(const Segments<Offsets>& segments, int width, Index wanted,
                                void* windows, const Queues& queues) {
  let_next_kernel_start();
  const Index index = block_id() * Config::threads + thread_id();
  const Index start = index * width;
  const Index items = segments.items;
  if (start >= items) return;
  const Index first = segments.before(start);
  Index last = segments.before(lesser(start + width, items));

  Window window = {};
  if (first < last) {
    const auto begin = segments.start(first);
    const auto last_begin = segments.start(last - 1);
    auto end = segments.start(last);
    if (start <= begin && begin <= last_begin && last_begin < start + width && last_begin <= end) {
      if (end - begin > queues.leaf_capacity) {
        const auto size = static_cast<unsigned long>(end - last_begin);
        if (fetch_add(&queues.counters->listed_items, size) + size <=
            static_cast<unsigned long>(items)) {
          route(queues, last_begin, end - last_begin, wanted, Place::input);
        }
        end = last_begin;
        --last;
      }
      window = {first, last - first, begin, end - begin};
    }
  }
  static_cast<Window*>(windows)[index] = window;
}

}  // namespace hipjit::kernels::sort

// Sends a segment or bucket to whatever it needs next.
#pragma once

#include <hipjit/kernels/interface/sort/partition.hpp>
#include <hipjit/kernels/platform/bytes.hpp>

namespace hipjit::kernels::sort {

/// The items must lie where the queues' level reads from.
HIPJIT_INLINE void route(const Queues& queues, Index begin, Index size, Index wanted,
                         Buffer buffer) {
  if (size <= queues.leaf_capacity || queues.partitions == nullptr) {
    queues.leaves[fetch_add(&queues.counters->leaves, 1UL)] = {begin, size, 0, buffer,
                                                               LeafWork::sort};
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
                     whole.prefix, whole.buffer, whole.work};
  }
}

}  // namespace hipjit::kernels::sort

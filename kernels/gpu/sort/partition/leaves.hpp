// The last kernel of the partition path: brings every leaf to the output, in order.
#pragma once

#include <hipjit/kernels/gpu/sort/partition/large_leaf.hpp>

namespace hipjit::kernels::sort {

template <int threads, class Data>
HIPJIT_INLINE void fill_leaf(const Data& data, const Leaf& leaf) {
  const auto key = data.order.key_of(static_cast<typename Data::Prefix>(leaf.prefix));
  const auto target = advanced(data.keys.output, leaf.begin);
#pragma unroll 4
  for (int i = thread_id(); i < static_cast<int>(leaf.size); i += threads) target.store(i, key);
}

template <class Data>
template <const TileConfig& config>
HIPJIT_INLINE void FinishLeaves<Data>::execute() const {
  await_earlier_kernel();
  constexpr int threads = config.threads;
  constexpr int capacity = threads * config.items;
  struct Storage {
    TileSort<threads, config.items, Data> sorter;
    LargeLeaf<threads, capacity> large;
  };
  auto& shared = dynamic_shared<Storage, config.shared_bytes()>();
  // Only these two live through a tile's sort, which needs every register.
  auto index = static_cast<unsigned>(block_id());
  unsigned step = 0;
#pragma unroll 1
  while (index < queues.counters->leaves) {
    const Leaf leaf = queues.leaves[index];
    if (prefetch_distance != 0 && thread_id() == threads - 1 &&
        index + prefetch_distance < queues.counters->leaves) {
      const Leaf later = queues.leaves[index + prefetch_distance];
      if (later.work != LeafWork::fill)
        data.keys.prefetch(later.buffer, later.begin,
                           static_cast<int>(lesser<Index>(later.size, capacity)));
    }

    Tile tile = {leaf.begin, static_cast<int>(leaf.size), leaf.buffer, Buffer::output, leaf.begin};
    const bool has_more = leaf.work == LeafWork::sort && leaf.size > capacity &&
                          shared.large.prepare(data, leaf, step, tile);
    step = has_more ? step + 1 : 0;
    index += has_more ? 0 : static_cast<unsigned>(block_count());
    if (leaf.work == LeafWork::sort) {
      shared.sorter.sort(data, tile, OneSegment{tile.count});
      block_barrier();
    } else if (leaf.work == LeafWork::copy) {
      data.template copy_to_output<threads>(tile.begin, tile.count);
    } else if constexpr (!Data::needs_stability) {
      fill_leaf<threads>(data, leaf);
    }
  }
}

}  // namespace hipjit::kernels::sort

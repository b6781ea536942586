// The kernels that sort on chip into the output: short rows, short segments, and leaves.
#pragma once

#include <hipjit/kernels/gpu/sort/tile/large_leaf.hpp>
#include <hipjit/kernels/platform/memory.hpp>
#include <hipjit/kernels/sort/segments.hpp>

namespace hipjit::kernels::sort {

/// Rows that fit a tile: as many in each as fit, if Config::packed. Here and below, a block
/// prefetches for the one `lookahead` after it.
template <class Config, class Data>
HIPJIT_INLINE void sort_rows(const Data& data, Index count, int length, int tile_size,
                             int lookahead) {
  auto& sorter = dynamic_shared<TileSort<Config, Data>, Config::shared_bytes>();
  const Index begin = block_id() * tile_size;
  const Tile tile = {begin, static_cast<int>(lesser<Index>(tile_size, count - begin)), Place::input,
                     Place::output, begin};
  if (lookahead != 0 && thread_id() == 0 && begin + Index{lookahead + 1} * tile_size <= count) {
    data.keys.prefetch(Place::input, begin + Index{lookahead} * tile_size, tile_size);
  }
  if constexpr (Config::packed != 0) {
    sorter.sort(data, tile, PackedRows(length));
  } else {
    sorter.sort(data, tile, OneSegment{tile.count});
  }
}

/// Each block sorts the segments of one window.
template <class Config, class Data, class Offsets>
HIPJIT_INLINE void sort_windows(const Data& data, const Segments<Offsets>& segments,
                                const void* windows) {
  await_earlier_kernel();
  let_next_kernel_start();
  struct Storage {
    TileSort<Config, Data> sorter;
    PackedSegments<Config::threads * Config::items> segments;
    bool is_malformed;
  };
  auto& shared = dynamic_shared<Storage, Config::shared_bytes>();
  const Window window = static_cast<const Window*>(windows)[block_id()];
  if (window.size == 0) return;

  shared.segments.template clear<Config::threads>();
  if (thread_id() == 0) shared.is_malformed = false;
  block_barrier();
  for (Index i = thread_id(); i < window.segments; i += Config::threads) {
    const Index begin = segments.start(window.first_segment + i) - window.begin;
    const Index end = segments.start(window.first_segment + i + 1) - window.begin;
    if (begin < 0 || end < begin || end > window.size) {
      shared.is_malformed = true;
    } else {
      shared.segments.mark({static_cast<int>(begin), static_cast<int>(end)});
    }
  }
  block_barrier();
  if (shared.is_malformed) return;
  shared.sorter.sort(data,
                     {window.begin, static_cast<int>(window.size), Place::input, Place::output, 0},
                     shared.segments);
}

template <int threads, class Data>
HIPJIT_INLINE void fill_leaf(const Data& data, const Leaf& leaf) {
  const auto key = data.order.key_of(static_cast<typename Data::Prefix>(leaf.prefix));
  const auto target = advanced(data.keys.output, leaf.begin);
#pragma unroll 4
  for (int i = thread_id(); i < static_cast<int>(leaf.size); i += threads) target.store(i, key);
}

template <class Config, class Data>
HIPJIT_INLINE void sort_leaves(const Data& data, const Queues& queues, int lookahead) {
  await_earlier_kernel();
  constexpr int threads = Config::threads;
  constexpr int capacity = threads * Config::items;
  struct Storage {
    TileSort<Config, Data> sorter;
    LargeLeaf<threads, capacity> large;
  };
  auto& shared = dynamic_shared<Storage, Config::shared_bytes>();
  // Only these two live through a tile's sort, which needs every register.
  auto index = static_cast<unsigned>(block_id());
  unsigned step = 0;
#pragma unroll 1
  while (index < queues.counters->leaves) {
    const Leaf leaf = queues.leaves[index];
    if (lookahead != 0 && thread_id() == threads - 1 &&
        index + lookahead < queues.counters->leaves) {
      const Leaf later = queues.leaves[index + lookahead];
      if (later.need != Need::fill)
        data.keys.prefetch(later.place, later.begin,
                           static_cast<int>(lesser<Index>(later.size, capacity)));
    }

    Tile tile = {leaf.begin, static_cast<int>(leaf.size), leaf.place, Place::output, leaf.begin};
    const bool has_more = leaf.need == Need::sort && leaf.size > capacity &&
                          shared.large.prepare(data, leaf, step, tile);
    step = has_more ? step + 1 : 0;
    index += has_more ? 0 : static_cast<unsigned>(block_count());
    if (leaf.need == Need::sort) {
      shared.sorter.sort(data, tile, OneSegment{tile.count});
      block_barrier();
    } else if (leaf.need == Need::copy) {
      data.template copy_to_output<threads>(tile.begin, tile.count);
    } else if constexpr (!Data::needs_stability) {
      fill_leaf<threads>(data, leaf);
    }
  }
}

}  // namespace hipjit::kernels::sort

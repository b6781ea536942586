// The kernels that sort on chip into the output: short rows, short segments, and leaves.
#pragma once

#include <hipjit/kernels/sort/segments.hpp>
#include <hipjit/kernels/sort/tile_sort.hpp>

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
    data.prefetch(Place::input, begin + Index{lookahead} * tile_size, tile_size);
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

/// The tiles that sort one leaf. Nearly every leaf is a single tile. One that an unlucky sample
/// left larger gets a merge sort by this block alone: the first pass sorts its tiles, and each
/// further pass gathers what belongs in a tile from two runs, for it to be sorted again.
template <int threads, int capacity>
struct LeafTiles {
  Leaf leaf;
  Place target;
  Index run = 0;  ///< The length of the runs being merged; 0 in the first pass.
  Index done = 0;
  Index taken_from_a = 0;

  HIPJIT_INLINE explicit LeafTiles(const Leaf& whole) : leaf(whole), target(Place::output) {
    for (Index sorted = capacity; sorted < leaf.size; sorted *= 2) target = other(target);
  }

  static HIPJIT_INLINE Place other(Place place) {
    return place == Place::output ? Place::scratch : Place::output;
  }

  template <class Data>
  HIPJIT_INLINE Tile current(const Data& data, Index& shared_split) {
    const auto count = static_cast<int>(lesser<Index>(capacity, leaf.size - done));
    if (run != 0) gather(data, count, shared_split);
    return {leaf.begin + done, count, run == 0 ? leaf.place : target, target, leaf.begin};
  }

  HIPJIT_INLINE bool advance() {
    done += capacity;
    if (done < leaf.size) return true;
    run = run == 0 ? capacity : 2 * run;
    done = 0;
    target = other(target);
    return run < leaf.size;
  }

  template <class Data>
  HIPJIT_INLINE void gather(const Data& data, int count, Index& shared_split) {
    const Index merged = done % (2 * run);
    if (merged == 0) taken_from_a = 0;
    const Index pair = leaf.begin + done - merged;
    const Index border = lesser(pair + run, leaf.begin + leaf.size);
    const Index a = pair + taken_from_a;
    const Index b = border + merged - taken_from_a;
    if (thread_id() == 0) {
      const Index b_count = lesser(border + run, leaf.begin + leaf.size) - b;
      data.keys.read(other(target), 0, [&](const auto& keys) {
        shared_split = merge_path<Index>(border - a, b_count, count, [&](Index i, Index j) {
          return data.order(keys.load(b + j), keys.load(a + i));
        });
      });
    }
    block_barrier();
    const Index from_a = shared_split;
#pragma unroll 1
    for (int i = thread_id(); i < count; i += threads) {
      data.move(other(target), i < from_a ? a + i : b + i - from_a, target, leaf.begin + done + i);
    }
    taken_from_a += from_a;
    block_barrier();
  }
};

template <int threads, class Data>
HIPJIT_INLINE void fill_leaf(const Data& data, const Leaf& leaf) {
  const auto key = data.order.key_of(static_cast<typename Data::Prefix>(leaf.prefix));
  const auto target = advanced(data.keys.output, leaf.begin);
#pragma unroll 4
  for (int i = thread_id(); i < static_cast<int>(leaf.size); i += threads) target.store(i, key);
}

template <class Config, class Data>
HIPJIT_INLINE void sort_leaves(const Data& data, const Queues& queues, int lookahead) {
  struct Storage {
    TileSort<Config, Data> sorter;
    Index split;
  };
  auto& shared = dynamic_shared<Storage, Config::shared_bytes>();
  constexpr int capacity = Config::threads * Config::items;
  const auto leaves = static_cast<Index>(queues.counters->leaves);
#pragma unroll 1
  for (Index index = block_id(); index < leaves; index += block_count()) {
    const Leaf leaf = queues.leaves[index];
    if (lookahead != 0 && thread_id() == Config::threads - 1 && index + lookahead < leaves) {
      const Leaf later = queues.leaves[index + lookahead];
      if (later.need != Need::fill) data.prefetch(later.place, later.begin,
                    static_cast<int>(lesser<Index>(later.size, capacity)));
    }
    if (leaf.need == Need::copy) data.template copy_to_output<Config::threads>(leaf.begin, static_cast<int>(leaf.size));
    if constexpr (!Data::needs_stability) {
      if (leaf.need == Need::fill) fill_leaf<Config::threads>(data, leaf);
    }
    if (leaf.need != Need::sort) continue;
    LeafTiles<Config::threads, capacity> tiles(leaf);
    do {
      const Tile tile = tiles.current(data, shared.split);
      shared.sorter.sort(data, tile, OneSegment{tile.count});
      block_barrier();
    } while (tiles.advance());
  }
}

}  // namespace hipjit::kernels::sort

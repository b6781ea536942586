// What the counting and the scattering of a partition share: finding buckets, and their offsets.
#pragma once

#include <hipjit/kernels/sort/linear_map.hpp>
#include <hipjit/kernels/sort/records.hpp>

namespace hipjit::kernels::sort {

/// Lives in shared memory.
template <class Data, int max_buckets>
struct Classifier {
  using Key = typename Data::Key;
  using Order = typename Data::Order;
  using Prefix = typename Data::Prefix;

  Staged<Key, max_buckets> tree;

  static HIPJIT_INLINE int depth_of(const Partition& partition) {
    return highest_bit(static_cast<unsigned>(partition.splitters)) + 1;
  }

  /// A block barrier must follow.
  template <int threads>
  HIPJIT_INLINE void load(const Level& level, const Partition& partition) {
    const Key* const stored = static_cast<const Key*>(level.splitters) + partition.first_splitter;
#pragma unroll 1
    for (int node = thread_id() + 1; node < 1 << depth_of(partition); node += threads)
      tree[node] = stored[node];
  }

  template <int items>
  HIPJIT_INLINE void classify(const Order& order, const Partition& partition,
                              const Key (&keys)[items], int (&buckets)[items]) {
    if constexpr (Order::has_prefix) {
      if (partition.splitters == 0) {
        const LinearMap map = partition.map;
        Prefix prefixes[items];
#pragma unroll
        for (int i = 0; i < items; ++i) {
          prefixes[i] = lesser(greater_of(order.prefix(keys[i]), static_cast<Prefix>(map.low)),
                               static_cast<Prefix>(map.high));
        }
        return find_bins<Order>(map, prefixes, buckets);
      }
    }
    search(order, partition, keys, buckets);
  }

 private:
  template <int items>
  HIPJIT_INLINE void search(const Order& order, const Partition& partition,
                            const Key (&keys)[items], int (&nodes)[items]) {
    const int depth = depth_of(partition);
    const int splitters = partition.splitters;
    // Counting nodes in bytes saves an instruction in each step.
    constexpr int step = sizeof(Key);
#pragma unroll
    for (int i = 0; i < items; ++i) nodes[i] = step;
#pragma unroll 1
    for (int row = 0; row < depth; ++row) {
#pragma unroll
      for (int i = 0; i < items; ++i) {
        const Key& splitter = *reinterpret_cast<const Key*>(tree.bytes + nodes[i]);
        nodes[i] = 2 * nodes[i] + (order(splitter, keys[i]) ? step : 0);
      }
    }
#pragma unroll
    for (int i = 0; i < items; ++i)
      nodes[i] = static_cast<int>(static_cast<unsigned>(nodes[i]) / step);
    if (partition.method != Method::ties) {
#pragma unroll
      for (int i = 0; i < items; ++i) nodes[i] = lesser(nodes[i] - (1 << depth), splitters);
      return;
    }
#pragma unroll
    for (int i = 0; i < items; ++i) {
      // The least splitter that is not below the key is where the search last turned left.
      const int turn =
          greater_of(nodes[i] >> (lowest_bit(static_cast<unsigned>(~nodes[i])) + 1), 1);
      const int below = nodes[i] - (1 << depth);
      nodes[i] = lesser(2 * below + (order(keys[i], tree[turn]) ? 0 : 1), 2 * splitters);
    }
  }
};

/// Where each tile's items of each bucket go, from the partition's start.
///
/// The row of a chunk's first tile holds that place itself, and the rows of its other tiles hold
/// the distance from there. A last row holds the buckets' ends.
template <class Config>
struct OffsetTable {
  using Offset = typename Config::Offset;

  Offset* entries;
  int buckets;
  unsigned tiles;

  HIPJIT_INLINE OffsetTable(const Level& level, const Partition& partition)
      : entries(static_cast<Offset*>(level.offsets) + partition.first_offset),
        buckets(partition.buckets),
        tiles(static_cast<unsigned>(divide_up(partition.size, Config::tile))) {}

  HIPJIT_INLINE Offset& at(unsigned tile, int bucket) const {
    return entries[static_cast<unsigned long>(tile) * buckets + bucket];
  }

  /// Where the tile's items of a bucket begin and end.
  HIPJIT_INLINE pair<Offset, Offset> bounds(unsigned tile, unsigned place_in_chunk,
                                            unsigned tiles_per_chunk, int bucket) const {
    const Offset chunk_start = at(tile - place_in_chunk, bucket);
    const Offset own = at(tile, bucket);
    const Offset next = at(tile + 1, bucket);
    const bool ends_chunk = place_in_chunk + 1 == tiles_per_chunk || tile + 1 == tiles;
    return {place_in_chunk == 0 ? own : chunk_start + own, ends_chunk ? next : chunk_start + next};
  }
};

}  // namespace hipjit::kernels::sort

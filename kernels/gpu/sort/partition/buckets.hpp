// What the counting and the scattering of a partition share: finding buckets, and their offsets.
#pragma once

#include <hipjit/kernels/gpu/sort/block.hpp>
#include <hipjit/kernels/interface/sort/partition.hpp>
#include <hipjit/kernels/operands/sort/linear_map.hpp>

namespace hipjit::kernels::sort {

template <class Data>
using SplitterOf = meta::If<Data::Order::prefix_decides, typename Data::Prefix, typename Data::Key>;

// Splitters form a complete binary tree, in breadth-first order from index 1 and padded with the
// last of them. To find ties there is one more row, which holds them all in order.
HIPJIT_INLINE int tree_depth(const Partition& partition) {
  return highest_bit(static_cast<unsigned>(partition.splitters)) + 1;
}
HIPJIT_INLINE int tree_size(const Partition& partition) {
  return (partition.method == SplitMethod::ties ? 2 : 1) << tree_depth(partition);
}

/// Lives in shared memory.
template <class Data, int max_buckets>
struct Classifier {
  using Key = typename Data::Key;
  using Order = typename Data::Order;
  using Prefix = typename Data::Prefix;
  using Splitter = SplitterOf<Data>;

  Staged<Splitter, max_buckets> tree;

  /// A block barrier must follow.
  template <int threads>
  HIPJIT_INLINE void load(const Level& level, const Partition& partition) {
    const Splitter* const stored =
        static_cast<const Splitter*>(level.splitters) + partition.first_splitter;
#pragma unroll 1
    for (int node = thread_id() + 1; node < tree_size(partition); node += threads)
      tree[node] = stored[node];
  }

  template <int items>
  HIPJIT_INLINE void classify(const Order& order, const Partition& partition,
                              const Key (&keys)[items], int (&buckets)[items]) {
    if constexpr (Order::has_prefix) {
      Prefix prefixes[items];
#pragma unroll
      for (int i = 0; i < items; ++i) prefixes[i] = order.prefix(keys[i]);
      if (partition.splitters == 0) {
        const LinearMap map = partition.map;
#pragma unroll
        for (Prefix& prefix : prefixes)
          prefix = lesser(greater_of(prefix, static_cast<Prefix>(map.low)),
                          static_cast<Prefix>(map.high));
        return find_bins<Order>(map, prefixes, buckets);
      }
      if constexpr (Order::prefix_decides) search(less<>{}, partition, prefixes, buckets);
    }
    if constexpr (!Order::prefix_decides) search(order, partition, keys, buckets);
  }

  /// Of the keys in a bucket that holds one value.
  HIPJIT_INLINE unsigned long prefix_of(const Partition& partition, int bucket) {
    return partition.splitters == 0 ? partition.map.low + bucket
                                    : tree[(1 << tree_depth(partition)) + bucket / 2];
  }

 private:
  template <class Less, int items>
  HIPJIT_INLINE void search(const Less& less, const Partition& partition,
                            const Splitter (&keys)[items], int (&nodes)[items]) {
    const int depth = tree_depth(partition);
    // Counting nodes in bytes saves an instruction in each step.
    constexpr unsigned step = sizeof(Splitter);
    const auto splitter = [&](int i) -> const Splitter& {
      return *reinterpret_cast<const Splitter*>(tree.bytes + nodes[i]);
    };
#pragma unroll
    for (int& node : nodes) node = step;
#pragma unroll 1
    for (int row = 0; row < depth; ++row) {
#pragma unroll
      for (int i = 0; i < items; ++i)
        nodes[i] = 2 * nodes[i] + (less(splitter(i), keys[i]) ? step : 0);
    }
    const bool has_ties = partition.method == SplitMethod::ties;
    if (has_ties) {
#pragma unroll
      for (int i = 0; i < items; ++i)
        nodes[i] = 2 * nodes[i] + (less(keys[i], splitter(i)) ? 0 : step);
    }
    const int first = (has_ties ? 2 : 1) << depth;
    const int last = partition.buckets - 1;
#pragma unroll
    for (int& node : nodes) node = lesser(static_cast<int>(node / step) - first, last);
  }
};

/// Where each tile's items of each bucket go, from the partition's start.
///
/// The row of a chunk's first tile holds that offset itself, and the rows of its other tiles hold
/// the distance from there. A last row holds the buckets' ends.
template <const SplitConfig& config>
struct OffsetTable {
  using Offset = meta::Unsigned<config.offset_bytes>;

  Offset* entries;
  int buckets;
  int stride;  ///< Of the rows, in whole groups of four.
  unsigned tiles;

  HIPJIT_INLINE OffsetTable(const Level& level, const Partition& partition)
      : entries(static_cast<Offset*>(level.offsets) + partition.first_offset),
        buckets(partition.buckets),
        stride((partition.buckets + 3) & -4),
        tiles(static_cast<unsigned>(divide_up(partition.size, config.tile()))) {}

  HIPJIT_INLINE Offset& at(unsigned tile, int bucket) const {
    return entries[static_cast<unsigned long>(tile) * stride + bucket];
  }

  /// Where the tile's items of a bucket begin and end.
  HIPJIT_INLINE pair<Offset, Offset> bounds(unsigned tile, unsigned index_in_chunk,
                                            unsigned tiles_per_chunk, int bucket) const {
    const Offset chunk_start = at(tile - index_in_chunk, bucket);
    const Offset own = at(tile, bucket);
    const Offset next = at(tile + 1, bucket);
    const bool ends_chunk = index_in_chunk + 1 == tiles_per_chunk || tile + 1 == tiles;
    return {index_in_chunk == 0 ? own : chunk_start + own, ends_chunk ? next : chunk_start + next};
  }
};

}  // namespace hipjit::kernels::sort

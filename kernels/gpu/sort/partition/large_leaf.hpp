// A leaf that an unlucky sample, or an inconsistent comparator, left too large for one tile.
//
// It gets a merge sort by one block, as a series of tiles to sort. The first pass sorts the leaf's
// own tiles. Each further pass gathers what belongs in a tile from two runs, to be sorted again.
#pragma once

#include <hipjit/kernels/gpu/sort/tile/tile_sort.hpp>
#include <hipjit/kernels/interface/sort/partition.hpp>

namespace hipjit::kernels::sort {

/// Lives in shared memory.
template <int threads, int capacity>
struct LargeLeaf {
  /// Where in the first of the two runs the tile's items begin and end.
  Index a_begin;
  Index a_end;

  /// Sets up the tile of the given step, counted from 0. Returns whether more follow.
  template <class Data>
  HIPJIT_INLINE bool prepare(const Data& data, const Leaf& leaf, unsigned step, Tile& tile) {
    const auto tiles = static_cast<unsigned>(divide_up(leaf.size, capacity));
    const unsigned pass = step / tiles;
    const unsigned number = step % tiles;
    const unsigned passes_left = highest_bit(tiles - 1) + 1 - pass;
    const Index done = Index{number} * capacity;
    tile.begin += done;
    tile.count = static_cast<int>(lesser<Index>(capacity, leaf.size - done));
    tile.target = passes_left % 2 == 0 ? Buffer::output : Buffer::scratch;
    if (pass != 0) {
      tile.source = tile.target;
      const Index merged = Index{number & ((1U << pass) - 1)} * capacity;
      gather(data, tile, tile.begin - merged, Index{capacity} << (pass - 1),
             leaf.begin + leaf.size);
    }
    return passes_left != 0 || number + 1 != tiles;
  }

 private:
  /// From the two runs at `first`. Each tile goes on where the one before stopped, so that no item
  /// is lost whatever the comparator says.
  template <class Data>
  HIPJIT_INLINE void gather(const Data& data, const Tile& tile, Index first, Index run,
                            Index leaf_end) {
    const Buffer from = tile.target == Buffer::output ? Buffer::scratch : Buffer::output;
    const Index border = lesser(first + run, leaf_end);
    if (thread_id() == 0) {
      const Index a = a_begin = tile.begin == first ? first : a_end;
      const Index b = border + tile.begin - a;
      data.keys.read(from, 0, [&](const auto& keys) {
        a_end = a + merge_path<Index>(border - a, lesser(border + run, leaf_end) - b, tile.count,
                                      [&](Index i, Index j) {
                                        return data.order(keys.load(b + j), keys.load(a + i));
                                      });
      });
    }
    block_barrier();
#pragma unroll 1
    for (int i = thread_id(); i < tile.count; i += threads) {
      data.move(from, a_begin + i < a_end ? a_begin + i : border + tile.begin + i - a_end,
                tile.target, tile.begin + i);
    }
    block_barrier();
  }
};

}  // namespace hipjit::kernels::sort

// Tells each tile of a pass how many items the tiles before it have in each bucket.
//
// Tiles are the leaves of a tree, and a node's counts are posted by its last tile. A tile adds up
// the nodes to the left of its ancestors. Unlike a look-back from tile to tile, that takes only a
// few steps when all the tiles start at once, as they do in a sort that fits the cache.
//
// Every word carries the mark of its pass in bits that no count reaches. So a reader needs no
// fence, and the next pass can use the same memory without clearing it.
#pragma once

#include <hipjit/kernels/interface/sort/digits.hpp>
#include <hipjit/kernels/platform/bytes.hpp>

namespace hipjit::kernels::sort {

/// The counts of four buckets in 16 bits each, the first being the lowest.
using ShortCounts = unsigned long;

/// The same in 32 bits each: buckets 0 and 2, and buckets 1 and 3.
struct LongCounts {
  unsigned long even = 0;
  unsigned long odd = 0;

  HIPJIT_INLINE void add(ShortCounts counts) {
    even += counts & 0x0000ffff0000ffff;
    odd += counts >> 16 & 0x0000ffff0000ffff;
  }
  HIPJIT_INLINE unsigned operator[](int bucket) const {
    return static_cast<unsigned>((bucket % 2 == 0 ? even : odd) >> bucket / 2 * 32);
  }
};

/// One thread's view of the tree, for its four buckets. Whole waves make each call. No node that
/// completes its parent is ever read, and so none is posted.
struct CountTree {
  static constexpr int arity = k_count_tree_arity;
  static constexpr unsigned long k_short_marks = 0x8000800080008000;
  static constexpr unsigned long k_long_marks = 0xc0000000c0000000;

  unsigned long* words;
  unsigned tiles;
  unsigned quads;  ///< In a node. The same in every pass, so that a word always has one format.
  unsigned mark;   ///< From 1 to 15.

  HIPJIT_INLINE void post(unsigned tile, ShortCounts own) const {
    if (tile % arity != arity - 1)
      store_relaxed(words + tile * quads + thread_id(), own | short_mark());
  }

  /// Waits only for tiles with lower numbers. A load takes long while others write, so the block's
  /// `groups` of `quads` threads read a level each, and their results must be added up. Only the
  /// first group needs its `own` counts.
  HIPJIT_INLINE LongCounts before(unsigned tile, ShortCounts own, unsigned groups) const {
    const unsigned group = thread_id() / quads;
    const unsigned quad = thread_id() % quads;
    LongCounts sum;
    if (group == 0) {
      await<1>(words + (tile - tile % arity) * quads + quad, tile % arity, short_mark(),
               k_short_marks, [&](const unsigned long (&node)[1]) { sum.add(node[0]); });
    }

    const unsigned long long_mark = (mark % 4UL << 30) | (mark / 4UL << 62);
    unsigned long* level = words + tiles * quads + 2 * quad;
    unsigned reader = 0;
    bool completes = tile % arity == arity - 1;
#pragma unroll 1
    for (unsigned node = tile / arity, nodes = tiles / arity; node != 0 || completes;
         level += 2 * nodes * quads, node /= arity, nodes /= arity) {
      if (completes && node % arity != arity - 1) {
        completes = false;
        if (group == 0) {
          LongCounts whole = sum;
          whole.add(own);
          store_relaxed(level + 2 * node * quads, whole.even | long_mark);
          store_relaxed(level + 2 * node * quads + 1, whole.odd | long_mark);
        }
      }
      // The group that is to post a node reads all that it is made of.
      if (!completes) reader = reader + 1 == groups ? 0 : reader + 1;
      if (group != reader) continue;
      await<2>(level + 2 * (node - node % arity) * quads, node % arity, long_mark, k_long_marks,
               [&](const unsigned long (&counts)[2]) {
                 sum.even += counts[0];
                 sum.odd += counts[1];
               });
    }
    return sum;
  }

 private:
  HIPJIT_INLINE unsigned long short_mark() const {
    return mark * 0x1000200040008000UL & k_short_marks;
  }

  /// Calls `add` for each of `count` consecutive nodes. All that are still missing are loaded at
  /// once, and the lanes of a wave keep together.
  template <int size, class Add>
  HIPJIT_INLINE void await(const unsigned long* first, unsigned count, unsigned long marked,
                           unsigned long marks, const Add& add) const {
    unsigned long nodes[arity - 1][size] = {};
    unsigned missing = (1U << count) - 1;
#pragma unroll 1
    while (missing != 0) {
#pragma unroll
      for (unsigned i = 0; i < arity - 1; ++i) {
        if ((missing >> i & 1) != 0) load_relaxed(first + i * size * quads, nodes[i]);
      }
      const unsigned loaded = missing;
#pragma unroll
      for (unsigned i = 0; i < arity - 1; ++i) {
        if ((loaded >> i & 1) == 0) continue;
#pragma unroll
        for (unsigned long& word : nodes[i]) word ^= marked;
        if (ballot(((nodes[i][0] | nodes[i][size - 1]) & marks) != 0) != 0) continue;
        add(nodes[i]);
        missing &= ~(1U << i);
      }
      if (missing != 0) pause();
    }
  }
};

}  // namespace hipjit::kernels::sort

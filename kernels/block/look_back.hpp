// Gives each tile of a single-pass scan the combination of all tiles before it.
//
// Tiles are the leaves of a tree in which each node has wave_size children. A node's value is
// posted by its last tile. A tile's prefix is then, at each level, the nodes to the left of its
// ancestor: one load for each lane. Unlike a look-back that stops at whichever prefix is ready
// first, this has no chain from tile to tile, and combines in the same order on every run.
//
// Tiles draw their numbers from a counter, and wait only for lower numbers. Those belong to blocks
// that are already running, whatever order the device starts blocks in.
#pragma once

#include <hipjit/kernels/thread/mailbox.hpp>
#include <hipjit/kernels/wave/scan.hpp>

namespace hipjit::kernels {

/// Lives in shared memory. The first few waves read one level each, so their waits overlap.
/// T is a Carry.
template <class T, int waves>
struct LookBack {
  static constexpr int level_bits = wave_size == 64 ? 6 : 5;
  static constexpr int readers = sizeof(T) > 256 ? 1 : waves < 3 ? waves : 3;

  Uninitialized<T, readers> found;
  bool has_found[readers];

  /// Every thread calls this, then block_barrier(), then prepend_to().
  template <class Op>
  HIPJIT_INLINE void gather(Mailbox<decltype(T::value)>* nodes, unsigned tile, unsigned tiles,
                            T node, const Op& op) {
    const int reader = wave_id();
    if (reader >= readers) return;
    const bool reads_the_rest = reader == readers - 1;
    // Only what some later tile reads is posted, so no store is in flight when the last one leaves.
    bool is_posting = reader == 0 && tile + 1 < tiles;
    bool has_prefix = false;
    T prefix = node;

#pragma unroll 1
    for (int level = 0; tile != 0 || level == 0 || is_posting; ++level) {
      const int left = static_cast<int>(tile % wave_size);
      const bool completes_parent = is_posting && left == wave_size - 1;
      if (is_posting && !completes_parent && lane_id() == 0)
        nodes[tile].post(node.value, node.has_head != 0);
      const bool is_mine = level == reader || (reads_the_rest && level > reader);
      if (left > 0 && (is_mine || completes_parent)) {
        T sibling = node;
        if (lane_id() < left) {
          bool has_head = false;
          const auto value = nodes[tile - left + lane_id()].await(has_head);
          sibling = T::of(value, has_head);
        }
        const T siblings = wave_reduce(sibling, op, left - 1 - lane_id());
        if (lane_id() == 0 && completes_parent) node = op(siblings, node);
        if (lane_id() == 0 && is_mine) prefix = has_prefix ? op(siblings, prefix) : siblings;
        has_prefix = has_prefix || is_mine;
      }
      is_posting = completes_parent;
      if (!is_posting && !reads_the_rest && level >= reader) break;
      nodes += tiles;
      tile >>= level_bits;
      tiles >>= level_bits;
    }
    if (lane_id() != 0) return;
    found[reader] = prefix;
    has_found[reader] = has_prefix;
  }

  /// Puts the tile's prefix before `value`, or in its place if `has_value` is false.
  template <class Op>
  HIPJIT_INLINE void prepend_to(T& value, bool& has_value, const Op& op) {
#pragma unroll
    for (int reader = 0; reader < readers; ++reader) {
      if (!has_found[reader]) continue;
      const T earlier = found[reader];
      value = has_value ? op(earlier, value) : earlier;
      has_value = true;
    }
  }
};

}  // namespace hipjit::kernels

// What the host and every kernel of a sort agree on about its items. docs/sort-design.md describes
// the paths that a sort can take.
#pragma once

#include <hipjit/kernels/interface/kernel.hpp>

namespace hipjit::kernels::sort {

/// Where items lie. They have the same positions in all three; a sort in place has no input.
enum class Buffer : unsigned char { input, output, scratch };

/// What the host knows of the types that a sort moves, which is enough to size shared memory.
struct RecordSizes {
  int key;
  int value;     ///< 0 if there are no values.
  int splitter;  ///< At least the size of a key or a prefix, whichever the buckets are found by.
  /// Whether the order may give each key a prefix. Only the device's compiler knows for certain.
  bool has_prefix;
};

/// The shared memory that a block needs besides its arrays: flags, a total for each wave, and
/// padding. Every kernel asserts that its struct fits the size declared for it.
inline constexpr int k_small_fields = 768;

/// Spreads the prefixes from `low` to `high` evenly over some bins, keeping their order.
struct LinearMap {
  unsigned long low;
  unsigned long high;
  unsigned multiplier;
  int shift;
  /// If not 0, the map is even in a float key's value, which its bits are not.
  float value_scale;
  float lowest_value;
};

/// One round of top-k for a small k: each slice of each row yields its first `k` items.
struct SelectionRound {
  Index rows;
  Index row_length;
  Index slices;  ///< The last one of a row takes what is left over.
  Index slice_length;
  Index source_begin;
  Index target_begin;
  int k;
  Buffer source;
  Buffer target;
};

/// The greatest k of such a round: the lanes of the narrowest wave.
inline constexpr int k_most_selected = 32;

struct MoveConfig {
  int threads;
  int block_items;
  int words;  ///< In one item. The iterators yield words, so that threads can share a large item.
};

/// target[i] = source[indices[i]].
template <class Source, class Indices, class Target>
struct Gather {
  HIPJIT_KERNEL(MoveConfig, "gpu/sort/gather.hpp");

  const Source& source;
  const Indices& indices;
  const Target& target;
  Index count;
};

/// Copies the first `k` keys and indices of each sorted segment. Where it has fewer, the indices
/// that are left become -1.
template <class Keys, class Indices, class Segments, class TopKeys, class TopIndices>
struct TakeFirst {
  HIPJIT_KERNEL(MoveConfig, "gpu/sort/gather.hpp");

  const Keys& keys;
  const Indices& indices;
  const Segments& segments;
  const TopKeys& top_keys;
  const TopIndices& top_indices;
  Index k;
};

}  // namespace hipjit::kernels::sort

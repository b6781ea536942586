// The kernels of the digit path: a radix sort from the least significant digit, which leaves out
// every digit that is the same in all keys.
//
// One kernel counts all the digits. A second makes all the passes, so that their number can depend
// on the keys with nothing read back.
#pragma once

#include <hipjit/kernels/interface/sort/records.hpp>

namespace hipjit::kernels::sort {

/// Narrower digits would make a pass no quicker, and a key could have too many of them.
inline constexpr int k_narrowest_digit = 8;
/// A count and a pass's mark share 32 bits.
inline constexpr Index k_most_digit_items = (1 << 30) - 1;

/// How prefixes are cut into digits. All but the lowest digit have one width.
struct Digits {
  int width;
  int lowest_width;  ///< From 1 to `width`.

  HIPJIT_PORTABLE constexpr int shift(int digit) const {
    return digit == 0 ? 0 : lowest_width + (digit - 1) * width;
  }
  HIPJIT_PORTABLE constexpr unsigned mask(int digit) const {
    return (1U << (digit == 0 ? lowest_width : width)) - 1;
  }
  HIPJIT_PORTABLE constexpr int count_in(int bits) const {
    return 1 + divide_up(greater_of(bits - lowest_width, 0), width);
  }
};

/// The counts of all digits of so many bits, if none is wider than `widest`.
HIPJIT_PORTABLE constexpr int digit_counts_for(int bits, int widest) {
  return Digits{widest, 1}.count_in(bits) << widest;
}

/// What the counting kernel decides from a sample of the keys. The flags are ints, since Clang 15
/// would copy padding through scratch memory.
struct DigitPlan {
  /// The first key's prefix. Its own digits are not counted: they have whatever is left.
  unsigned long reference;
  Digits digits;
  int is_copied;    ///< Whether the scratch memory has a copy of the items.
  int is_declined;  ///< Too many digits vary, and the partition path is to sort instead.
};

/// The start of the path's zeroed memory. The counts of the digits follow it.
struct alignas(128) DigitCounters {
  unsigned varying[2];  ///< The bits in which some prefix differs from the reference.
  unsigned tickets;
  alignas(128) unsigned finished_tiles;
};

/// Tiles learn where their items go from a tree, in which a node has the counts of so many others.
inline constexpr int k_count_tree_arity = 8;

/// In 64-bit words. A tile posts 16 bits for each bucket, and the nodes above have 32.
HIPJIT_PORTABLE constexpr Index count_tree_words(Index tiles, int width) {
  return (tiles + 2 * (tiles / (k_count_tree_arity - 1))) << (width - 2);
}

/// The argument of both kernels.
struct DigitSort {
  DigitPlan* plan;
  DigitCounters* counters;
  unsigned long* tree;
  int count;
  int tiles;
  int widest;             ///< The most bits in a digit.
  int most_passes;        ///< If the sample calls for more, the sort is declined.
  int prefetch_distance;  ///< In tiles, or 0.
};

struct CountDigitsConfig {
  int threads;
  int items;  ///< For each thread, at each step.
  int key_bytes;
  int widest;

  HIPJIT_PORTABLE constexpr int counts() const { return digit_counts_for(8 * key_bytes, widest); }
  HIPJIT_PORTABLE constexpr int shared_bytes() const { return 4 * counts() + k_small_fields; }
};

/// Chooses the digits, counts them, and clears the tree.
template <class Data>
struct CountDigits {
  HIPJIT_KERNEL(CountDigitsConfig, "gpu/sort/digits/count.hpp");

  const Data& data;
  DigitSort sort;
};

struct DigitPassConfig {
  int threads;
  int items;  ///< For each thread.
  int resident_blocks;
  RecordSizes sizes;
  int wave_size;
  int width_limit;

  HIPJIT_PORTABLE constexpr int tile() const { return threads * items; }

  /// A thread looks after four buckets.
  HIPJIT_PORTABLE constexpr int widest() const {
    int width = 2;
    while (width < width_limit && 2 << width <= 4 * threads) ++width;
    return width;
  }

  /// Follows the members of DigitScatterer.
  HIPJIT_PORTABLE constexpr int shared_bytes() const {
    const int buckets = 1 << widest();
    return (sizes.key + sizes.value) * tile() + 8 * buckets + k_small_fields +
           greater_of(4 * tile(), threads / wave_size * 2 * buckets);
  }
};

/// Makes every pass, with any number of blocks, and leaves the counters zero.
template <class Data>
struct ScatterDigits {
  HIPJIT_KERNEL(DigitPassConfig, "gpu/sort/digits/passes.hpp");
  static constexpr bool starts_early = true;

  const Data& data;
  DigitSort sort;
};

}  // namespace hipjit::kernels::sort

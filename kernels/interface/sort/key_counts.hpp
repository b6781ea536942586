// The kernels that sort integers of one or two bytes without values, with one read and one write:
// they count each key, and once the counts are scanned, write so many of each.
#pragma once

#include <hipjit/kernels/interface/kernel.hpp>

namespace hipjit::kernels::sort {

struct KeyCountsConfig {
  int threads;
  int items;  ///< For each thread, at each step.
  int key_bytes;
  bool has_shared_counts;

  HIPJIT_PORTABLE constexpr int values() const { return 1 << (8 * key_bytes); }
  /// The keys in one access of 16 bytes.
  HIPJIT_PORTABLE constexpr int vector() const { return 16 / key_bytes; }
  HIPJIT_PORTABLE constexpr int shared_bytes() const {
    return has_shared_counts ? 2 * values() : 0;
  }
};

/// Adds to `totals`, which has a count for each value in the order of the sort.
template <class Keys, class Compare>
struct CountKeys {
  HIPJIT_KERNEL(KeyCountsConfig, "gpu/sort/key_counts.hpp");

  const Keys& keys;
  const Compare& compare;
  Index count;
  unsigned* totals;
};

/// A block writes `length` keys, in whole tiles. `ends` says where the keys of each value end.
template <class Keys, class Compare>
struct WriteCountedKeys {
  HIPJIT_KERNEL(KeyCountsConfig, "gpu/sort/key_counts.hpp");
  static constexpr bool starts_early = true;

  const Keys& keys;
  const Compare& compare;
  Index count;
  Index length;
  const unsigned* ends;
};

}  // namespace hipjit::kernels::sort

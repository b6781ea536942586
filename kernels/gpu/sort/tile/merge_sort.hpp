// Sorts a tile of keys that are too large to move in every round of merging.
#pragma once

#include <hipjit/kernels/block/merge_sort.hpp>
#include <hipjit/kernels/gpu/sort/tile/layouts.hpp>

namespace hipjit::kernels::sort {

/// As MergeSort, but it sorts their `origins`.
template <int threads, int items, class Key, class Layout, class Less>
HIPJIT_INLINE bool merge_origins(const Key* keys, unsigned short* origins, unsigned short* starts,
                                 int count, const Layout& layout, const Less& less) {
#pragma unroll 1
  for (int i = thread_id(); i < count; i += threads) origins[i] = static_cast<unsigned short>(i);
  block_barrier();
  return MergeSort<items, false, unsigned short>{origins, nullptr, starts}.sort(
      count, layout, [&](int a, int b) { return less(keys[a], keys[b]); });
}

}  // namespace hipjit::kernels::sort

// The heads of operands/heads.hpp for a CPU core, as a flag for each item of a chunk.
#pragma once

#include <hipjit/kernels/operands/heads.hpp>

namespace hipjit::kernels {

inline constexpr int k_chunk = 256;

/// 1 for a head, and otherwise 0.
using HeadFlags = unsigned char[k_chunk];

// Each flags the `count` items from `first` on, and returns whether any of them is a head.

HIPJIT_INLINE bool flag_heads(const RowHeads& heads, Index first, int count, HeadFlags& flags) {
  const Index distance = heads.distance_from(first);
  __builtin_memset(flags, 0, k_chunk);
  for (Index i = distance; i < count; i += heads.length) flags[i] = 1;
  return distance < count;
}

HIPJIT_INLINE bool flag_heads(const BitHeads& heads, Index first, int count, HeadFlags& flags) {
  bool has_head = first == 0;
  __builtin_memset(flags, 0, k_chunk);
  flags[0] = has_head;
  for (Index word = first / 32; word * 32 < first + count; ++word) {
    for (unsigned bits = heads.bits[word]; bits != 0; bits &= bits - 1) {
      const Index i = word * 32 + lowest_bit(bits) - first;
      if (i >= 0 && i < count) flags[i] = has_head = true;
    }
  }
  return has_head;
}

template <class Keys, class Equal>
HIPJIT_INLINE bool flag_heads(const KeyHeads<Keys, Equal>& heads, Index first, int count,
                              HeadFlags& flags) {
  flags[0] = 1;
  const int start = first == 0 ? 1 : 0;
  unsigned char any = start;
  for (Index i = start; i < count; ++i)
    any |= flags[i] = heads.differ(heads.keys.load(first + i - 1), heads.keys.load(first + i));
  return any != 0;
}

/// The last head in [first, last), or -1.
template <class Heads>
HIPJIT_INLINE Index last_head(const Heads& heads, Index first, Index last) {
  for (HeadFlags flags; first < last; last -= k_chunk) {
    int count = static_cast<int>(lesser<Index>(last - first, k_chunk));
    const Index start = last - count;
    if (!flag_heads(heads, start, count, flags)) continue;
    while (flags[--count] == 0) continue;
    return start + count;
  }
  return -1;
}
HIPJIT_INLINE Index last_head(const SingleHead&, Index first, Index) { return first == 0 ? 0 : -1; }

}  // namespace hipjit::kernels

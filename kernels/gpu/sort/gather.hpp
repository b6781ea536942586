// The kernels that move items after a sort. They suit every device, the plain CPU too.
#pragma once

#include <hipjit/kernels/sort/segments.hpp>

namespace hipjit::kernels::sort {

/// target[i] = source[indices[i]], where an item is Config::words of what both iterate over, so
/// that neighbouring threads share a large one.
template <class Config, class Source, class Indices, class Target>
HIPJIT_INLINE void gather(const Source& source, const Indices& indices, const Target& target,
                          Index count) {
  constexpr int words = Config::words;
  const Index first = block_id() * Config::block_items;
  const auto own_words =
      static_cast<int>(lesser<Index>(Config::block_items, count - first)) * words;
  constexpr int batch = sizeof(typename Source::Value) <= 16 ? 4 : 1;
  for (int word = thread_id(); word < own_words; word += batch * Config::threads) {
    typename Source::Value moved[batch];
#pragma unroll
    for (int i = 0; i < batch; ++i) {
      const int own = lesser(word + i * Config::threads, own_words - 1);
      moved[i] =
          source.load(static_cast<Index>(indices.load(first + own / words)) * words + own % words);
    }
#pragma unroll
    for (int i = 0; i < batch; ++i) {
      const int own = word + i * Config::threads;
      if (own < own_words) target.store(first * words + own, moved[i]);
    }
  }
}

/// Copies the first `k` keys and indices of each sorted segment. Where it has fewer, the indices
/// that are left become -1.
template <class Config, class Keys, class Indices, class Offsets, class KeyTarget,
          class IndexTarget>
HIPJIT_INLINE void take_first(const Keys& keys, const Indices& indices,
                              const Segments<Offsets>& segments, Index k,
                              const KeyTarget& key_target, const IndexTarget& index_target) {
  const Index end = lesser((block_id() + 1) * Config::block_items, segments.count * k);
  for (Index i = block_id() * Config::block_items + thread_id(); i < end; i += Config::threads) {
    const Index segment = i / k;
    const Index position = segments.start(segment) + (i - segment * k);
    const bool exists = position < segments.start(segment + 1);
    if (exists) key_target.store(i, keys.load(position));
    index_target.store(i,
                       exists ? indices.load(position) : static_cast<typename Indices::Value>(-1));
  }
}

}  // namespace hipjit::kernels::sort

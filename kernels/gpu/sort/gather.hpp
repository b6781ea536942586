// The kernels that move items after a sort. The plain CPU runs them with blocks of one thread.
#pragma once

#include <hipjit/kernels/interface/sort/records.hpp>
#include <hipjit/kernels/operands/sort/segments.hpp>

namespace hipjit::kernels::sort {

template <class Source, class Indices, class Target>
template <const MoveConfig& config>
HIPJIT_INLINE void Gather<Source, Indices, Target>::execute() const {
  constexpr int words = config.words;
  const Index first = block_id() * config.block_items;
  const auto own_words = static_cast<int>(lesser<Index>(config.block_items, count - first)) * words;
  constexpr int batch = sizeof(typename Source::Value) <= 16 ? 4 : 1;
  for (int word = thread_id(); word < own_words; word += batch * config.threads) {
    typename Source::Value moved[batch];
#pragma unroll
    for (int i = 0; i < batch; ++i) {
      const int own = lesser(word + i * config.threads, own_words - 1);
      moved[i] =
          source.load(static_cast<Index>(indices.load(first + own / words)) * words + own % words);
    }
#pragma unroll
    for (int i = 0; i < batch; ++i) {
      const int own = word + i * config.threads;
      if (own < own_words) target.store(first * words + own, moved[i]);
    }
  }
}

template <class Keys, class Indices, class Segments, class TopKeys, class TopIndices>
template <const MoveConfig& config>
HIPJIT_INLINE void TakeFirst<Keys, Indices, Segments, TopKeys, TopIndices>::execute() const {
  const Index end = lesser((block_id() + 1) * config.block_items, segments.count * k);
  for (Index i = block_id() * config.block_items + thread_id(); i < end; i += config.threads) {
    const Index segment = i / k;
    const Index position = segments.start(segment) + (i - segment * k);
    const bool exists = position < segments.start(segment + 1);
    if (exists) top_keys.store(i, keys.load(position));
    top_indices.store(i,
                      exists ? indices.load(position) : static_cast<typename Indices::Value>(-1));
  }
}

}  // namespace hipjit::kernels::sort

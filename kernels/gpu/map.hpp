// The indexed map. With transform and zip iterators, a copy is every elementwise algorithm.
#pragma once

#include <hipjit/kernels/operands/pointer.hpp>

namespace hipjit::kernels {

/// output[i] = input[i]. Each item is loaded exactly once, so operators may have side effects.
template <class Config, class Input, class Output>
HIPJIT_INLINE void map(const Input& input, const Output& output, Index count) {
  constexpr int tile = Config::threads * Config::items;
  const Index base = block_id() * tile;
  if (count - base >= tile) {
    const auto share = striped_share<Config::run, Config::threads>(base, tile);
    typename Input::Value items[Config::items];
    input.load(share, items);
    output.store(share, items);
  } else {
#pragma unroll 1
    for (Index i = base + thread_id(); i < count; i += Config::threads)
      output.store(i, input.load(i));
  }
}

/// op(items[i]), with a reference that it may write through.
template <class Config, class Items, class Op>
HIPJIT_INLINE void for_each(const Items& items, const Op& op, Index count) {
  if constexpr (Config::threads == 1) {
    const auto [first, last] = even_part(count);
    for (Index i = first; i < last; ++i) op(items.at(i));
  } else {
    constexpr int tile = Config::threads * Config::items;
    const Index base = block_id() * tile;
    if (count - base >= tile) {
      // With no test between them, the items' loads can all be in flight together.
#pragma unroll 4
      for (int slot = 0; slot < Config::items; ++slot)
        op(items.at(base + thread_id() + slot * Config::threads));
    } else {
#pragma unroll 1
      for (Index i = base + thread_id(); i < count; i += Config::threads) op(items.at(i));
    }
  }
}

}  // namespace hipjit::kernels

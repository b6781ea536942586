// The indexed map on a GPU: each block takes one tile.
#pragma once

#include <hipjit/kernels/interface/map.hpp>
#include <hipjit/kernels/operands/pointer.hpp>

namespace hipjit::kernels {

template <class Input, class Output>
template <const MapConfig& config>
HIPJIT_INLINE void Map<Input, Output>::execute() const {
  constexpr int tile = config.threads * config.items;
  const Index base = block_id() * tile;
  if (count - base >= tile) {
    const auto share = striped_share<config.run, config.threads>(base, tile);
    typename Input::Value items[config.items];
    input.load(share, items);
    output.store(share, items);
  } else {
#pragma unroll 1
    for (Index i = base + thread_id(); i < count; i += config.threads)
      output.store(i, input.load(i));
  }
}

template <class Items, class Op>
template <const MapConfig& config>
HIPJIT_INLINE void ForEach<Items, Op>::execute() const {
  constexpr int tile = config.threads * config.items;
  const Index base = block_id() * tile;
  if (count - base >= tile) {
    // With no test between them, the items' loads can all be in flight together.
#pragma unroll 4
    for (int slot = 0; slot < config.items; ++slot)
      op(items.at(base + thread_id() + slot * config.threads));
  } else {
#pragma unroll 1
    for (Index i = base + thread_id(); i < count; i += config.threads) op(items.at(i));
  }
}

}  // namespace hipjit::kernels

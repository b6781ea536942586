// The indexed map for a CPU core: one plain loop, which the compiler vectorises.
#pragma once

#include <hipjit/kernels/interface/map.hpp>
#include <hipjit/kernels/operands/iterators.hpp>

namespace hipjit::kernels {

template <class Input, class Output>
template <const CpuMapConfig& config>
HIPJIT_INLINE void CpuMap<Input, Output>::execute() const {
  using Value = typename Input::Value;
  const auto [first, last] = even_part(count);
  Index i = first;
  // In place, the compiler would find that the arrays overlap, and take one item at a time.
  if constexpr ((config.is_in_place && sizeof(Value) <= 16) || takes_batches<Input>) {
    constexpr int batch = takes_batches<Input> ? 16 : lesser<int>(256 / sizeof(Value), 64);
    for (; i + batch <= last; i += batch) {
      const Share<1> share{i, 0, 1, batch};
      Value items[batch];
      input.load(share, items);
      if constexpr (meta::part_count<Value> != 0) {
        output.store(share, items);  // One array after another.
      } else {
        for (int j = 0; j < batch; ++j) output.store(i + j, items[j]);
      }
    }
  } else if (first == 0) {
    // An iterator that treats its first item apart then has no test in the loop.
    output.store(Index{0}, input.load(i++));
  }
  if constexpr (!config.is_in_place && !takes_batches<Input>) __builtin_assume(i > 0);
  for (; i < last; ++i) output.store(i, input.load(i));
}

template <class Items, class Op>
template <const CoreConfig& config>
HIPJIT_INLINE void CpuForEach<Items, Op>::execute() const {
  const auto [first, last] = even_part(count);
  for (Index i = first; i < last; ++i) op(items.at(i));
}

}  // namespace hipjit::kernels

// The selection for CPU cores. A core divides its tile into two buffers without a branch, learns
// from the tile before how many items were selected so far, and copies the buffers out.
#pragma once

#include <hipjit/kernels/cpu/relay.hpp>
#include <hipjit/kernels/interface/select.hpp>
#include <hipjit/kernels/operands/adaptors.hpp>

namespace hipjit::kernels {

template <class Input, class Selected, class Rejected, class Total>
template <const CpuSelectConfig& config>
HIPJIT_INLINE void CpuSelect<Input, Selected, Rejected, Total>::execute() const {
  using Item = meta::Plain<decltype(hipjit::get<0>(meta::declval<typename Input::Value&>()))>;
  __shared__ Uninitialized<Item, config.items> chosen_items;
  __shared__ Uninitialized<Item, is_none<Rejected> ? 1 : config.items> other_items;
  Item* const chosen = looked_up(chosen_items.data());
  Item* const others = looked_up(other_items.data());
  const Relay<unsigned long> relay(counters);
  const Index base = relay.tile * config.items;
  const Index length = lesser<Index>(count - base, config.items);

  Index found = 0;
#pragma unroll sizeof(Item) <= 16 ? 4 : 1
  for (Index i = 0; i < length; ++i) {
    const auto flagged = input.load(base + i);
    chosen[found] = hipjit::get<0>(flagged);
    if constexpr (!is_none<Rejected>) others[i - found] = hipjit::get<0>(flagged);
    found += hipjit::get<1>(flagged) ? 1 : 0;
  }

  const unsigned long first = relay.tile > 0 ? relay.take() : 0;
  device_fence();  // Later tiles may overwrite this one's input.
  if (base + length < count) {
    relay.pass_on(first + found);
  } else {
    total.store(Index{0}, first + found);
  }

  const auto before = static_cast<Index>(first);
  for (Index i = 0; i < found; ++i) selected.store(before + i, chosen[i]);
  if constexpr (!is_none<Rejected>) {
    for (Index i = 0; i < length - found; ++i) rejected.store(base - before + i, others[i]);
  }
}

}  // namespace hipjit::kernels

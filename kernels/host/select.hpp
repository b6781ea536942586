// The selection for CPU cores. A core divides its tile into two buffers without a branch, learns
// from the tile before how many items were selected so far, and copies the buffers out.
#pragma once

#include <hipjit/kernels/block/tile_chain.hpp>
#include <hipjit/kernels/operands/adaptors.hpp>

namespace hipjit::kernels {

/// Takes the device selection's parameters, and always leaves the mailboxes zero.
template <class Config, class Input, class Selected, class Rejected, class Total>
HIPJIT_INLINE void host_select(const Input& input, const Selected& selected,
                               const Rejected& rejected, const Total& total_out,
                               const Tiling& tiling, int) {
  using Item = meta::Plain<decltype(hipjit::get<0>(meta::declval<typename Input::Value&>()))>;
  __shared__ Uninitialized<Item, Config::items> chosen;
  __shared__ Uninitialized<Item, is_none<Rejected> ? 1 : Config::items> others;
  auto* const counters = tiling.counters;
  const Index count = tiling.length;
  const Index tile =
      counters ? arrive(&counters->tickets, static_cast<unsigned>(block_count())) : 0;
  const Index base = tile * Config::items;
  const Index length = lesser<Index>(count - base, Config::items);

  Index found = 0;
#pragma unroll sizeof(Item) <= 16 ? 4 : 1
  for (Index i = 0; i < length; ++i) {
    const auto flagged = input.load(base + i);
    chosen.data()[found] = hipjit::get<0>(flagged);
    if constexpr (!is_none<Rejected>) others.data()[i - found] = hipjit::get<0>(flagged);
    found += hipjit::get<1>(flagged) ? 1 : 0;
  }

  unsigned long first = 0;
  if (tile > 0) {
    auto& mailbox = counters->mailboxes<unsigned long>()[tile - 1];
    bool unused = false;
    first = mailbox.await(unused);
    for (unsigned long& cell : mailbox.cells) store_relaxed(&cell, 0);
  }
  device_fence();  // Later tiles may overwrite this one's input.
  if (base + length < count) {
    counters->mailboxes<unsigned long>()[tile].post(first + found);
  } else {
    total_out.store(Index{0}, first + found);
  }

  const auto before = static_cast<Index>(first);
  for (Index i = 0; i < found; ++i) selected.store(before + i, chosen.data()[i]);
  if constexpr (!is_none<Rejected>) {
    for (Index i = 0; i < length - found; ++i) rejected.store(base - before + i, others.data()[i]);
  }
}

}  // namespace hipjit::kernels

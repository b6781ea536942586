// The histogram on a GPU. A block counts in shared memory if the bins fit there.
#pragma once

#include <hipjit/kernels/operands/pointer.hpp>
#include <hipjit/kernels/thread/histogram.hpp>

namespace hipjit::kernels {

template <class Numbers, class Counts>
template <const HistogramConfig& config>
HIPJIT_INLINE void Histogram<Numbers, Counts>::execute() const {
  using Number = typename Numbers::Value;
  constexpr int tile = config.threads * config.items;
  extern __shared__ unsigned own_counts[];
  const auto tally = [&](const Number& number) {
    const meta::Size bin = bin_of(number, binning.bins);
    if (bin >= static_cast<meta::Size>(binning.bins)) return;
    if constexpr (config.is_shared) {
      fetch_add(&own_counts[bin], 1U);
    } else {
      fetch_add(&binning.totals[bin], 1UL);
    }
  };

  if constexpr (config.is_shared) {
    for (int bin = thread_id(); bin < binning.bins; bin += config.threads) own_counts[bin] = 0;
    block_barrier();
  }
  Index base = block_id() * binning.length;
  const Index last = lesser(base + binning.length, binning.count);
  for (; base + tile <= last; base += tile) {
    Number own[config.items];
    numbers.load(striped_share<config.run, config.threads>(base, tile), own);
#pragma unroll
    for (int slot = 0; slot < config.items; ++slot) tally(own[slot]);
  }
  for (Index i = base + thread_id(); i < last; i += config.threads) tally(numbers.load(i));

  if constexpr (config.is_shared) {
    block_barrier();
    add_own_counts(own_counts, thread_id(), config.threads, binning, counts);
  }
}

}  // namespace hipjit::kernels

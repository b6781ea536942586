// Counts how often each bin's number occurs.
#pragma once

#include <hipjit/kernels/interface/histogram.hpp>
#include <hipjit/kernels/operands/pointer.hpp>

namespace hipjit::kernels {

/// At least `bins` if the number has none.
template <class Number>
HIPJIT_INLINE meta::Size bin_of(const Number& number, Index bins) {
  if constexpr (meta::is_float<Number>) {
    if (!(number >= 0 && number < static_cast<double>(bins))) return bins;
  }
  return static_cast<meta::Size>(static_cast<Index>(number));
}

template <class Numbers, class Counts>
template <const HistogramConfig& config>
HIPJIT_INLINE void Histogram<Numbers, Counts>::execute() const {
  using Number = typename Numbers::Value;
  constexpr int tile = config.threads * config.items;
  extern __shared__ unsigned histogram_bins[];
  unsigned* const own_counts = looked_up(histogram_bins);
  const auto tally = [&](meta::Size bin) {
    if (bin >= static_cast<meta::Size>(bins)) return;
    if constexpr (!config.is_shared) {
      fetch_add(&totals[bin], 1UL);
    } else if constexpr (config.threads == 1) {
      ++own_counts[bin];
    } else {
      fetch_add(&own_counts[bin], 1U);
    }
  };

  if constexpr (config.is_shared) {
    for (int bin = thread_id(); bin < bins; bin += config.threads) own_counts[bin] = 0;
    if constexpr (config.threads > 1) block_barrier();
  }
  Index base = block_id() * length;
  const Index last = lesser(base + length, count);
  if constexpr (config.threads == 1) {
    // Finding bins vectorises, and counting does not.
    constexpr int batch = 64;
    for (; base + batch <= last; base += batch) {
      meta::Size own[batch];
#pragma unroll 1
      for (int i = 0; i < batch; ++i) own[i] = bin_of(numbers.load(base + i), bins);
#pragma unroll 8
      for (const meta::Size bin : own) tally(bin);
    }
  } else {
    for (; base + tile <= last; base += tile) {
      Number own[config.items];
      numbers.load(striped_share<config.run, config.threads>(base, tile), own);
#pragma unroll
      for (int slot = 0; slot < config.items; ++slot) tally(bin_of(own[slot], bins));
    }
  }
  for (Index i = base + thread_id(); i < last; i += config.threads)
    tally(bin_of(numbers.load(i), bins));

  if constexpr (config.is_shared) {
    if constexpr (config.threads > 1) block_barrier();
    for (int bin = thread_id(); bin < bins; bin += config.threads) {
      const unsigned long found = own_counts[bin];
      if (!totals) counts.store(Index{bin}, found);
      if (totals && found != 0) fetch_add(&totals[bin], found);
    }
  }
}

}  // namespace hipjit::kernels

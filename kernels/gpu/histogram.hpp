// Counts how often each bin's number occurs.
#pragma once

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

/// Each block takes `length` items, and counts in shared memory if the bins fit there. It adds to
/// `totals`, which start at zero; if that is null, it is the only block, and stores to `counts`.
template <class Config, class Numbers, class Counts>
HIPJIT_INLINE void histogram(const Numbers& numbers, const Counts& counts, Index count,
                             Index length, Index bins, unsigned long* totals) {
  using Number = typename Numbers::Value;
  constexpr int tile = Config::threads * Config::items;
  extern __shared__ unsigned histogram_bins[];
  unsigned* const own_counts = looked_up(histogram_bins);
  const auto tally = [&](meta::Size bin) {
    if (bin >= static_cast<meta::Size>(bins)) return;
    if constexpr (Config::is_shared == 0) {
      fetch_add(&totals[bin], 1UL);
    } else if constexpr (Config::threads == 1) {
      ++own_counts[bin];
    } else {
      fetch_add(&own_counts[bin], 1U);
    }
  };

  if constexpr (Config::is_shared != 0) {
    for (int bin = thread_id(); bin < bins; bin += Config::threads) own_counts[bin] = 0;
    if constexpr (Config::threads > 1) block_barrier();
  }
  Index base = block_id() * length;
  const Index last = lesser(base + length, count);
  if constexpr (Config::threads == 1) {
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
      Number own[Config::items];
      numbers.load(striped_share<Config::run, Config::threads>(base, tile), own);
#pragma unroll
      for (int slot = 0; slot < Config::items; ++slot) tally(bin_of(own[slot], bins));
    }
  }
  for (Index i = base + thread_id(); i < last; i += Config::threads)
    tally(bin_of(numbers.load(i), bins));

  if constexpr (Config::is_shared != 0) {
    if constexpr (Config::threads > 1) block_barrier();
    for (int bin = thread_id(); bin < bins; bin += Config::threads) {
      const unsigned long found = own_counts[bin];
      if (!totals) counts.store(Index{bin}, found);
      if (totals && found != 0) fetch_add(&totals[bin], found);
    }
  }
}

}  // namespace hipjit::kernels

// The histogram on a GPU. A block counts in shared memory: every bin if they fit there, and
// otherwise those that it meets first.
#pragma once

#include <hipjit/kernels/operands/pointer.hpp>
#include <hipjit/kernels/thread/histogram.hpp>

namespace hipjit::kernels {

/// A hash table of the first bins that a block meets. The frequent bins are among those, and it is
/// their additions to device memory that would wait for each other.
template <int slots>
struct BinCache {
  static constexpr unsigned k_empty = ~0U;

  unsigned bins[slots];
  unsigned counts[slots];

  /// Returns false if the bin has found no slot. With a second try, a frequent one nearly always
  /// does.
  HIPJIT_INLINE bool count(unsigned bin) {
    // Knuth's multiplicative hash.
    unsigned slot = bin * 0x9e3779b1U / (~0U / slots + 1);
#pragma unroll
    for (int tries = 0; tries < 2; ++tries, slot ^= 1) {
      unsigned owner = bins[slot];
      if (owner == k_empty) owner = atomicCAS(&bins[slot], k_empty, bin);
      if (owner != bin && owner != k_empty) continue;
      fetch_add(&counts[slot], 1U);
      return true;
    }
    return false;
  }
};

template <class Numbers, class Counts>
template <const HistogramConfig& config>
HIPJIT_INLINE void Histogram<Numbers, Counts>::execute() const {
  using Number = typename Numbers::Value;
  constexpr int tile = config.threads * config.items;
  extern __shared__ unsigned own_counts[];
  using Cache = BinCache<greater_of(config.cached_bins, 2)>;
  Cache& cache = *reinterpret_cast<Cache*>(own_counts);
  const auto count = [&](const Number& number) {
    const meta::Size bin = bin_of(number, binning.bins);
    if (bin >= static_cast<meta::Size>(binning.bins)) return;
    if constexpr (config.is_shared) {
      fetch_add(&own_counts[bin], 1U);
    } else if (config.cached_bins == 0 || !cache.count(static_cast<unsigned>(bin))) {
      fetch_add(&binning.totals[bin], 1UL);
    }
  };

  if constexpr (config.is_shared) {
    for (int bin = thread_id(); bin < binning.bins; bin += config.threads) own_counts[bin] = 0;
  }
  for (int slot = thread_id(); slot < config.cached_bins; slot += config.threads) {
    cache.bins[slot] = Cache::k_empty;
    cache.counts[slot] = 0;
  }
  block_barrier();
  Index base = block_id() * binning.length;
  const Index last = lesser(base + binning.length, binning.count);
  for (; base + tile <= last; base += tile) {
    Number own[config.items];
    numbers.load(striped_share<config.run, config.threads>(base, tile), own);
#pragma unroll
    for (int slot = 0; slot < config.items; ++slot) count(own[slot]);
  }
  for (Index i = base + thread_id(); i < last; i += config.threads) count(numbers.load(i));

  block_barrier();
  if constexpr (config.is_shared)
    add_own_counts(own_counts, thread_id(), config.threads, binning, counts);
  for (int slot = thread_id(); slot < config.cached_bins; slot += config.threads) {
    const unsigned long found = cache.counts[slot];
    if (found != 0) fetch_add(&binning.totals[cache.bins[slot]], found);
  }
}

}  // namespace hipjit::kernels

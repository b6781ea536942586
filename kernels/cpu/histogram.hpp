// The histogram on CPU cores. Each counts by itself, unless there are very many bins.
#pragma once

#include <hipjit/kernels/thread/histogram.hpp>

namespace hipjit::kernels {

template <class Numbers, class Counts>
template <const CpuHistogramConfig& config>
HIPJIT_INLINE void CpuHistogram<Numbers, Counts>::execute() const {
  extern __shared__ unsigned histogram_bins[];
  unsigned* const own_counts = looked_up(histogram_bins);
  const Index bins = binning.bins;
  const auto tally = [&](meta::Size bin) {
    if (bin >= static_cast<meta::Size>(bins)) return;
    if constexpr (config.is_shared) {
      ++own_counts[bin];
    } else {
      fetch_add(&binning.totals[bin], 1UL);
    }
  };

  if constexpr (config.is_shared) __builtin_memset(own_counts, 0, binning.bytes());
  Index at = block_id() * binning.length;
  const Index last = lesser(at + binning.length, binning.count);
  // Finding bins vectorises, and counting does not.
  constexpr int batch = 64;
  for (; at + batch <= last; at += batch) {
    meta::Size own[batch];
#pragma unroll 1
    for (int i = 0; i < batch; ++i) own[i] = bin_of(numbers.load(at + i), bins);
#pragma unroll 8
    for (const meta::Size bin : own) tally(bin);
  }
  for (; at < last; ++at) tally(bin_of(numbers.load(at), bins));
  if constexpr (config.is_shared) add_own_counts(own_counts, 0, 1, binning, counts);
}

}  // namespace hipjit::kernels

// One thread's part in a histogram, on a GPU or a CPU core.
#pragma once

#include <hipjit/kernels/interface/histogram.hpp>
#include <hipjit/kernels/platform/bytes.hpp>

namespace hipjit::kernels {

/// At least `bins` if the number has none.
template <class Number>
HIPJIT_INLINE meta::Size bin_of(const Number& number, Index bins) {
  if constexpr (meta::is_float<Number>) {
    if (!(number >= 0 && number < static_cast<double>(bins))) return bins;
  } else if constexpr (sizeof(Number) > sizeof(Index)) {
    if (static_cast<uint128>(number) >= static_cast<uint128>(bins)) return bins;
  }
  return static_cast<meta::Size>(static_cast<Index>(number));
}

/// Adds the block's count of every `step`th bin, from `first` on, to the result.
template <class Counts>
HIPJIT_INLINE void add_own_counts(const unsigned* own_counts, int first, int step,
                                  const Binning& binning, const Counts& counts) {
  for (int bin = first; bin < binning.bins; bin += step) {
    const unsigned long found = own_counts[bin];
    if (!binning.totals) counts.store(Index{bin}, found);
    if (binning.totals && found != 0) fetch_add(&binning.totals[bin], found);
  }
}

}  // namespace hipjit::kernels

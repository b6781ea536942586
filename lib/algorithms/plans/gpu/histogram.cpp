

#include "tuning/histogram.hpp"
#include "algorithms/plans/steps.hpp"

namespace hipjit {

void HistogramStep::plan_for_gpu(Call& call) const {
  const std::size_t size = item_bytes(numbers).widest;
  const auto& tuning = call.tuning<HistogramTuning>(size);
  const int run = run_length(size);
  // The cache knows a bin by 32 bits, one value of which means none.
  const bool is_cached = !is_shared && binning.bins <= UINT32_MAX;
  call.launch({kernels::Histogram{.numbers = numbers, .counts = counts, .binning = binning},
               {.threads = tuning.threads,
                .run = run,
                .items = run * tuning.runs,
                .is_shared = is_shared,
                .cached_bins = is_cached ? 1 << tuning.cache_bits : 0}},
              blocks);
}

}  // namespace hipjit

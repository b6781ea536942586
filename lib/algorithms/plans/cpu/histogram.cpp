

#include "algorithms/plans/steps.hpp"

namespace hipjit {

void HistogramStep::plan_for_cpu(Call& call) const {
  call.launch({kernels::CpuHistogram{.numbers = numbers, .counts = counts, .binning = binning},
               {.is_shared = is_shared}},
              blocks);
}

}  // namespace hipjit

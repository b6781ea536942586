#include <hipjit/kernels/interface/search.hpp>

#include "algorithms/plans/steps.hpp"
#include "tuning/search.hpp"

namespace hipjit {

void SearchStep::plan_for_gpu(Call& call) const {
  const std::size_t size = item_type(values).size;
  const auto& tuning = call.tuning<SearchTuning>(size);
  // Few values are found soonest by a thread each, and large ones would not fit the registers.
  if (count < tuning.least_values || size > 16) return enqueue_as_map(call);
  call.launch(
      {kernels::SearchValues{.search = search, .values = values, .output = output, .count = count},
       {.threads = tuning.threads, .items = tuning.items}},
      divide_up(count, std::int64_t{tuning.threads} * tuning.items));
}

}  // namespace hipjit

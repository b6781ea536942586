#include <hipjit/kernels/interface/map.hpp>

#include "algorithms/plans/map.hpp"
#include "algorithms/plans/steps.hpp"
#include "tuning/map.hpp"

namespace hipjit {
namespace {

/// Binary searches that are worth waking a thread for.
constexpr int k_slow_items_per_block = 1024;

}  // namespace

void MapStep::plan_for_cpu(Call& call) const {
  const bool is_in_place = std::ranges::any_of(input.places(), [&](const detail::Place& read) {
    return read.direction != 0 && has_array(output, read);
  });
  const KernelSpec map(kernels::CpuMap{.input = input, .output = output, .count = count},
                       {.is_in_place = is_in_place});
  if (count == 0) return call.prepare({&map});
  const std::size_t size = std::max(item_bytes(input).widest, item_bytes(output).widest);
  const int items =
      is_slow ? k_slow_items_per_block : run_length(size) * call.tuning<MapTuning>(size).runs;
  call.launch(map, divide_up(count, items));
}

void ForEachStep::plan_for_cpu(Call& call) const {
  call.launch({kernels::CpuForEach{.items = items, .op = op, .count = count}, {}},
              divide_up(count, call.tuning<MapTuning>(item_bytes(items).widest).visits));
}

}  // namespace hipjit

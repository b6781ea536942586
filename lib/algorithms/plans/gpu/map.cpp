#include <hipjit/kernels/interface/map.hpp>

#include <numeric>

#include "algorithms/plans/steps.hpp"
#include "tuning/map.hpp"

namespace hipjit {
namespace {

/// Runs that wide stores cannot write would each touch a memory sector several times.
bool takes_whole_runs(const Operand& output, int run) {
  return std::ranges::all_of(output.places(), [run](const detail::Place& place) {
    const std::size_t width = std::gcd<std::size_t>(run * place.type->size, 16);
    return place.direction != 0 && reinterpret_cast<std::uintptr_t>(place.address) % width == 0;
  });
}

}  // namespace

void MapStep::plan_for_gpu(Call& call) const {
  const std::size_t size = std::max(item_bytes(input).widest, item_bytes(output).widest);
  const auto& tuning = call.tuning<MapTuning>(is_slow ? item_bytes(input).widest : size);
  const int run = is_slow ? 1 : run_length(size);
  const int items = is_slow ? 1 : run * tuning.runs;
  const KernelSpec map(
      kernels::Map{.input = input, .output = output, .count = count},
      {.threads = tuning.threads, .items = items, .run = takes_whole_runs(output, run) ? run : 1});
  if (count == 0) return call.prepare({&map});
  call.launch(map, divide_up(count, std::int64_t{tuning.threads} * items));
}

void ForEachStep::plan_for_gpu(Call& call) const {
  const auto& tuning = call.tuning<MapTuning>(item_bytes(items).widest);
  call.launch({kernels::ForEach{.items = items, .op = op, .count = count},
               {.threads = tuning.threads, .items = tuning.visits}},
              divide_up(count, std::int64_t{tuning.threads} * tuning.visits));
}

}  // namespace hipjit

// Plans top-k of rows on a GPU.

#include <hipjit/kernels/interface/sort/top_k.hpp>

#include <algorithm>

#include "algorithms/plans/gpu/sort/paths.hpp"
#include "tuning/top_k.hpp"

namespace hipjit::sorting {
namespace {

/// A wave keeps the first k items so far, one in each lane.
bool try_wave_select(Call& call, const Problem& problem, std::int64_t k) {
  // A slice must fill the widest wave, and rows of only a few times k are sorted as quickly.
  const std::int64_t length = problem.ranges.row_length;
  if (k > k_most_selected || length < std::max<std::int64_t>(64, 12 * k)) return false;
  const auto& tuning = call.tuning<TopKTuning>(problem.keys.item_size());
  const std::int64_t wave = call.properties().wave_size;
  const WaveSelectConfig config = {
      .threads = tuning.threads,
      .items = length <= 8 * wave ? std::min(tuning.items, 4) : tuning.items};
  enqueue_selection_rounds(
      call, problem, static_cast<int>(k),
      {.workers = std::int64_t{tuning.waves_per_multiprocessor} * call.properties().multiprocessors,
       .least_length = std::max<std::int64_t>(2048, 256 * k)},
      [&](const Operand& records, const SelectionRound& round) {
        call.launch({WaveSelect{.data = records, .round = round}, config},
                    divide_up(round.rows * round.slices, config.threads / wave));
      });
  return true;
}

/// Sorts each row in a block, which stores only the first k.
bool try_on_chip(Call& call, Problem problem, std::int64_t k) {
  if (!k_gpu_plan.sorts_on_chip(call, problem)) return false;
  const auto length = static_cast<int>(problem.ranges.row_length);
  for (Operand* output : {&problem.keys.output, &problem.values.output}) {
    if (k != length)
      *output = applied(adaptor::first_of_rows, nullptr, *output, static_cast<int>(k), length);
  }
  k_gpu_plan.enqueue_sort(call, problem);
  return true;
}

}  // namespace

bool try_gpu_top_k(Call& call, const Problem& problem, std::int64_t k) {
  return try_wave_select(call, problem, k) || try_on_chip(call, problem, k);
}

}  // namespace hipjit::sorting

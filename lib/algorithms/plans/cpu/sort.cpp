// Plans a sort for the plain CPU device. kernels/interface/sort/cpu.hpp gives the outline.

#include <hipjit/kernels/interface/sort/cpu.hpp>

#include <algorithm>
#include <bit>

#include "algorithms/plans/sort/problem.hpp"
#include "tuning/cpu_sort.hpp"
#include "tuning/top_k.hpp"

namespace hipjit::sorting {
namespace {

bool moves_directly(const Call& call, const Type& item) {
  return is_movable(item, call.tuning<CpuSortTuning>(item.size).moved_bytes);
}

void* enqueue_sort(Call& call, const Problem& problem) {
  const Ranges& ranges = problem.ranges;
  const auto& tuning = call.tuning<CpuSortTuning>(problem.record_size());
  const std::int64_t threads = std::clamp<std::int64_t>(
      ranges.items / tuning.least_items, 1,
      std::int64_t{tuning.windows_per_thread} * call.properties().multiprocessors);
  std::int64_t width = divide_up(ranges.items, threads);
  const bool has_whole_rows =
      is_rows(ranges) && (ranges.count % threads == 0 || ranges.count >= 8 * threads);
  if (has_whole_rows) width = divide_up(ranges.count, threads) * ranges.row_length;
  const std::int64_t windows = divide_up(ranges.items, width);
  const auto rounds =
      has_whole_rows ? 0 : static_cast<int>(std::bit_width<std::uint64_t>(windows - 1));

  ScratchLayout scratch;
  const std::size_t keys = scratch.add(ranges.items, problem.keys.item_size());
  const std::size_t values = scratch.add(ranges.items, problem.values.item_size());
  const std::size_t tasks = scratch.add(rounds == 0 ? 0 : 2 * windows, sizeof(MergeTask));
  scratch.allocate(call, problem.reused_bytes);

  const Operand records = problem.records(scratch.at(keys), scratch.at(values));
  const Operand segments = segments_operand(ranges);
  const KernelSpec sort(CpuSortWindows{.data = records, .segments = segments, .width = width},
                        {.cached_bytes = tuning.cached_bytes});
  const auto merge = [&](int round, bool plans) {
    return KernelSpec(CpuMergeWindows{.data = records,
                                      .segments = segments,
                                      .width = width,
                                      .round = round,
                                      .plans = plans,
                                      .tasks = scratch.at<MergeTask>(tasks)},
                      {});
  };
  if (rounds != 0) {
    const KernelSpec first_merge = merge(0, true);
    call.prepare({&sort, &first_merge});
  }

  call.launch(sort, windows);
  for (int round = 0; round < rounds; ++round) {
    call.launch(merge(round, true), 1);
    call.launch(merge(round, false), windows);
  }
  return scratch.at(0);
}

bool try_top_k(Call& call, const Problem& problem, std::int64_t k) {
  if (k > k_most_selected) return false;
  // A task must be long enough to pay for handing it to a thread.
  constexpr std::int64_t k_least_slice = 32768;
  const std::int64_t block_slices = problem.ranges.row_length < k_least_slice / 8 ? 256 : 1;
  const std::int64_t workers =
      std::int64_t{call.tuning<TopKTuning>(problem.keys.item_size()).waves_per_multiprocessor} *
      call.properties().multiprocessors;
  enqueue_selection_rounds(
      call, problem, static_cast<int>(k), {.workers = workers, .least_length = k_least_slice},
      [&](const Operand& records, const SelectionRound& round) {
        call.launch({CpuSelect{.data = records, .round = round, .block_slices = block_slices}, {}},
                    divide_up(round.rows * round.slices, block_slices));
      });
  return true;
}

}  // namespace

const SortPlan k_cpu_plan = {.moves_directly = moves_directly,
                             .sorts_on_chip = [](const Call&, const Problem&) { return false; },
                             .enqueue_sort = enqueue_sort,
                             .try_top_k = try_top_k,
                             .gather_threads = 1,
                             .gather_words = 16384};

}  // namespace hipjit::sorting

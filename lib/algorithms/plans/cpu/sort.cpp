// Plans a sort for the plain CPU device. kernels/cpu/sort/sort.hpp gives the outline.

#include <algorithm>
#include <bit>

#include "algorithms/plans/sort/problem.hpp"

namespace hipjit::sorting {
namespace {

constexpr KernelTemplate k_host_sort{"kernels/cpu/sort/sort.hpp", "sort::host_sort"};
constexpr KernelTemplate k_host_merge{"kernels/cpu/sort/sort.hpp", "sort::host_merge"};

}  // namespace

void* enqueue_host_sort(Call& call, const Problem& problem) {
  const Ranges& ranges = problem.ranges;
  const Tuning& tuning = call.tuning("host_sort", problem.record_size());
  const std::int64_t threads =
      std::clamp<std::int64_t>(ranges.items / tuning["least_items"], 1,
                               tuning["windows_per_thread"] * call.properties().multiprocessors);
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
  const std::size_t tasks = scratch.add(rounds == 0 ? 0 : 2 * windows, sizeof(work::MergeTask));
  scratch.allocate(call, problem.reused_bytes);

  const Operand records = problem.records(scratch.at(keys), scratch.at(values));
  const Operand segments = segments_operand(ranges);
  const auto merge = [&](int round, bool plans) {
    return KernelSpec(k_host_merge, 1)
        .pass(records, segments, width, round, plans, scratch.at(tasks));
  };
  KernelSpec sort(k_host_sort, 1);
  sort.set("cached_bytes", tuning["cached_bytes"]).pass(records, segments, width);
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

}  // namespace hipjit::sorting

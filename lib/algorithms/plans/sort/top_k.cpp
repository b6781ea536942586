// Plans top-k: a selection in one read for a small k, and otherwise a sort that drops each bucket
// beyond the first k items.

#include <algorithm>

#include "algorithms/plans/sort/sort.hpp"
#include "support/error.hpp"

namespace hipjit::sorting {
namespace {

constexpr KernelTemplate k_select{"kernels/gpu/sort/top_k/select.hpp", "sort::select"};
constexpr KernelTemplate k_host_select{"kernels/cpu/sort/select.hpp", "sort::host_select"};
constexpr KernelTemplate k_take_first{"kernels/sort/move.hpp", "sort::take_first"};

/// No more than the narrowest wave.
constexpr int k_most_selected = 32;
/// The widest wave. Shorter rows are sorted as quickly.
constexpr std::int64_t k_shortest_slice = 64;
constexpr std::int64_t k_longest_slice = 1 << 29;

/// Each round cuts the rows into slices, until a row's candidates are few enough for one.
void enqueue_selection(Call& call, const Problem& problem, int k) {
  const Tuning& tuning = call.tuning("top_k", problem.keys.item_size());
  const std::int64_t rows = problem.ranges.count;
  const std::int64_t workers =
      std::int64_t{tuning["waves_per_multiprocessor"]} * call.properties().multiprocessors;
  const std::int64_t least_length = call.is_host_shaped() ? 32768 : std::max(2048, 256 * k);
  const auto slices_of = [&](std::int64_t length) {
    return std::max(std::min(divide_up(workers, rows), length / least_length),
                    divide_up(length, k_longest_slice));
  };

  std::int64_t candidates = 0;
  for (std::int64_t slices = slices_of(problem.ranges.row_length); slices > 1;
       slices = slices_of(slices * k)) {
    candidates += rows * slices * k;
  }
  ScratchLayout scratch;
  const std::size_t keys = scratch.add(candidates, problem.keys.item_size());
  const std::size_t indices = scratch.add(candidates, problem.values.item_size());
  scratch.allocate(call, 0);
  const Operand records = problem.records(scratch.at(keys), scratch.at(indices));

  const int threads = tuning["threads"];
  const auto wave = static_cast<int>(call.properties().wave_size);
  int items =
      problem.ranges.row_length <= 8 * wave ? std::min(tuning["items"], 4) : tuning["items"];
  if (call.is_host_shaped()) items = problem.ranges.row_length < 4096 ? 256 : 1;
  const int slices_per_block = call.is_host_shaped() ? items : threads / wave;

  work::Selection round = {
      .rows = rows, .row_length = problem.ranges.row_length, .k = k, .source = work::Place::input};
  for (std::int64_t used = 0; round.slices != 1;) {
    round.slices = slices_of(round.row_length);
    round.slice_length = round.row_length / round.slices / 64 * 64;
    round.target = round.slices == 1 ? work::Place::output : work::Place::scratch;
    round.target_begin = round.slices == 1 ? 0 : used;
    KernelSpec kernel(call.is_host_shaped() ? k_host_select : k_select, threads);
    kernel.set("items", items).set("most", k_most_selected);
    kernel.pass(records, work_operand("::hipjit::kernels::sort::Selection", round));
    call.launch(kernel, divide_up(rows * round.slices, slices_per_block));

    round.source = work::Place::scratch;
    round.source_begin = used;
    round.row_length = round.slices * k;
    used += rows * round.row_length;
  }
}

void enqueue_sort_and_take(Call& call, Problem& problem, std::int64_t k, const Operand& top_keys,
                           const Operand& top_indices) {
  const Ranges& ranges = problem.ranges;
  if (problem.items.empty()) problem.keys.output = call.buffer(*problem.keys.type, ranges.items);
  problem.values.output = call.buffer(*problem.values.type, ranges.items);
  problem.wanted = k;
  if (!is_empty(ranges)) enqueue_direct_sort(call, problem);

  const Operand sorted = problem.items.empty() ? problem.keys.output
                                               : applied(adaptor::permutation, nullptr,
                                                         problem.items, problem.keys.output);
  const int block_items = call.is_host_shaped() ? 16384 : 1024;
  KernelSpec take(k_take_first, call.is_host_shaped() ? 1 : 256);
  take.set("block_items", block_items);
  take.pass(sorted, problem.values.output, segments_operand(ranges), k, top_keys, top_indices);
  call.launch(take, divide_up(ranges.count * k, block_items));
}

}  // namespace

std::int64_t top_k_results(const Ranges& ranges, std::int64_t k) {
  std::int64_t results = 0;
  if (k < 0 || __builtin_mul_overflow(ranges.count, k, &results) ||
      (is_rows(ranges) && k > ranges.row_length)) {
    fail(ErrorKind::invalid_argument, "cannot take the top {} of {} items", k, longest(ranges));
  }
  return results;
}

void enqueue_top_k(Call& call, const Operand& keys, const Ranges& ranges, std::int64_t k,
                   const Operand& top_keys, const Operand& top_indices, const Operand& compare) {
  const Type& index = top_indices.item() ? *top_indices.item() : type_of<std::int64_t>();
  Problem problem = argsort_problem(call, keys, index, ranges, compare);
  if (is_rows(ranges) && problem.items.empty()) {
    Problem direct = problem;
    direct.keys.output = top_keys;
    direct.values.output = top_indices;
    if (k <= k_most_selected &&
        (call.is_host_shaped() ||
         ranges.row_length >= std::max<std::int64_t>(k_shortest_slice, 12 * k))) {
      return enqueue_selection(call, direct, static_cast<int>(k));
    }
    if (sorts_on_chip(call, direct)) {
      for (Operand* output : {&direct.keys.output, &direct.values.output}) {
        if (k == ranges.row_length) break;
        *output = applied(adaptor::first_of_rows, nullptr, *output, static_cast<int>(k),
                          static_cast<int>(ranges.row_length));
      }
      enqueue_direct_sort(call, direct);
      return;
    }
  }
  enqueue_sort_and_take(call, problem, k, top_keys, top_indices);
}

}  // namespace hipjit::sorting

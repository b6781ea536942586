// Plans a sort that only counts its keys. kernels/gpu/sort/tally.hpp gives the outline.

#include "algorithms/plans/scan.hpp"
#include "algorithms/plans/sort/sort.hpp"

namespace hipjit::sorting {
namespace {

constexpr KernelTemplate k_tally{"kernels/gpu/sort/tally.hpp", "sort::tally"};
constexpr KernelTemplate k_write_tallied{"kernels/gpu/sort/tally.hpp", "sort::write_tallied",
                                         Start::early};

constexpr int k_writing_threads = 256;

std::int64_t key_count(const Problem& problem) {
  return std::int64_t{1} << (8 * problem.keys.item_size());
}

}  // namespace

bool is_tallied(const Call& call, const Problem& problem) {
  const Type& key = *problem.keys.type;
  if (call.is_host_shaped() || problem.values.type || key.size > 2) return false;
  const Ranges& ranges = problem.ranges;
  return is_integer(key) && key.kind != TypeKind::boolean && problem.orders_keys_by_value() &&
         problem.keys.output.is(adaptor::pointer) && is_rows(ranges) && ranges.count == 1 &&
         ranges.items <= UINT32_MAX &&
         ranges.items >= call.tuning("radix_sort", key.size)["least_tallied"] &&
         2 * key_count(problem) <= std::int64_t(call.properties().shared_memory_per_block);
}

void enqueue_tally(Call& call, const Problem& problem) {
  const std::int64_t count = problem.ranges.items;
  const Tuning& tuning = call.tuning("radix_sort", problem.keys.item_size());
  const int run = run_length(problem.keys.item_size());
  const std::int64_t units = call.properties().multiprocessors;
  const std::int64_t shared_bytes = 2 * key_count(problem);
  const Operand counts = call.buffer(type_of<unsigned>(), key_count(problem));
  auto* const totals = static_cast<unsigned*>(counts.contiguous());

  KernelSpec tally(k_tally, tuning["wide_threads"]);
  tally.set("run", run).set("items", 32).set("shared_bytes", static_cast<int>(shared_bytes));
  tally.pass(problem.keys.output, problem.compare, count, totals);
  call.zero(totals, key_count(problem) * sizeof(unsigned));
  const std::int64_t blocks_per_unit = problem.keys.item_size() == 1 ? 2 : 1;
  call.launch(tally, std::min(blocks_per_unit * units, divide_up(count, 32 * tally.threads())),
              shared_bytes);

  enqueue_scan(call, counts, key_count(problem),
               fold(type_of<unsigned>(), builtin(Builtin::plus), {}), Emit::inclusive, counts);

  const std::int64_t tile = k_writing_threads * run;
  const std::int64_t length = tile * divide_up(count, tuning["segment_waves"] * units * tile);
  KernelSpec write(k_write_tallied, k_writing_threads);
  write.set("run", run).pass(problem.keys.output, problem.compare, count, length, totals);
  call.launch(write, divide_up(count, length));
}

}  // namespace hipjit::sorting

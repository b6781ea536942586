// Plans a sort that only counts its keys.

#include <hipjit/kernels/interface/sort/key_counts.hpp>

#include "algorithms/plans/gpu/sort/paths.hpp"
#include "algorithms/plans/scan.hpp"

namespace hipjit::sorting {

bool try_key_counts(Call& call, const Problem& problem) {
  const Type& key = *problem.keys.type;
  const std::int64_t count = problem.ranges.items;
  if (problem.values.type || key.size > 2 || !is_integer(key) || key.kind == TypeKind::boolean ||
      !problem.has_plain_keys() || problem.compare.is(adaptor::by_bits) ||
      !problem.keys.output.is(adaptor::pointer) || !is_one_range(problem.ranges) ||
      count > UINT32_MAX)
    return false;
  const auto& tuning = call.tuning<PrefixSortTuning>(key.size);
  const KeyCountsConfig counting = {.threads = tuning.wide_threads,
                                    .items = 32,
                                    .key_bytes = problem.keys.item_size(),
                                    .has_shared_counts = true};
  if (count < tuning.least_tallied ||
      std::cmp_greater(counting.shared_bytes(), call.properties().shared_memory_per_block))
    return false;

  const std::int64_t units = call.properties().multiprocessors;
  const Operand counts = call.buffer(type_of<unsigned>(), counting.values());
  auto* const totals = static_cast<unsigned*>(counts.contiguous());
  const Operand& input = problem.keys.input.empty() ? problem.keys.output : problem.keys.input;
  call.zero(totals, counting.values() * sizeof(unsigned));
  const std::int64_t blocks_per_unit = key.size == 1 ? 2 : 1;
  call.launch(
      {CountKeys{.keys = input, .compare = problem.compare, .count = count, .totals = totals},
       counting},
      std::min(blocks_per_unit * units,
               divide_up(count, std::int64_t{counting.threads} * counting.items)));

  enqueue_scan(call, counts, counting.values(),
               fold(type_of<unsigned>(), builtin(Builtin::plus), {}), Emit::inclusive, counts);

  const KeyCountsConfig writing = {
      .threads = 256, .items = counting.vector(), .key_bytes = counting.key_bytes};
  const std::int64_t tile = std::int64_t{writing.threads} * writing.items;
  const std::int64_t length = tile * divide_up(count, tuning.segment_waves * units * tile);
  call.launch({WriteCountedKeys{.keys = problem.keys.output,
                                .compare = problem.compare,
                                .count = count,
                                .length = length,
                                .ends = totals},
               writing},
              divide_up(count, length));
  return true;
}

}  // namespace hipjit::sorting

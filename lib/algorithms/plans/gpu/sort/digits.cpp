#include "algorithms/plans/gpu/sort/digits.hpp"

#include <algorithm>
#include <climits>

namespace hipjit::sorting {

std::optional<DigitPath> DigitPath::plan(const Call& call, const Problem& problem,
                                         const Shapes& shapes) {
  // The keys are read twice, and must be the same both times.
  const Operand& input = problem.keys.input.empty() ? problem.keys.output : problem.keys.input;
  const std::int64_t count = problem.ranges.items;
  if (!problem.has_plain_keys() || !input.is(adaptor::pointer) || !is_one_range(problem.ranges) ||
      count > k_most_digit_items || problem.wanted < count)
    return {};
  // On an H100 the partition path is quicker for keys alone, and for all but the narrowest of the
  // keys that may have more than 32 bits.
  if (problem.ordering_bits() > 32 ||
      !(problem.values.type || problem.compare.is(adaptor::by_bits)))
    return {};
  const auto& tuning = call.tuning<DigitSortTuning>(tuned_size(problem));
  if (count < tuning.least_items) return {};

  DigitPath path;
  const DeviceProperties& device = call.properties();
  path.m_passes = fitted(DigitPassConfig{.threads = tuning.threads,
                                         .items = tuning.items,
                                         .resident_blocks = tuning.blocks,
                                         .sizes = shapes.sizes(),
                                         .wave_size = static_cast<int>(device.wave_size),
                                         .width_limit = tuning.widest_digit},
                         1, device);
  DigitPassConfig& passes = path.m_passes;
  path.m_counting = {.threads = tuning.count_threads,
                     .items = tuning.count_items,
                     .key_bytes = problem.keys.item_size(),
                     .widest = passes.widest()};

  // Narrower digits need smaller tables.
  const std::int64_t resident = shapes.resident(passes);
  DigitSort& sort = path.m_sort;
  sort.count = static_cast<int>(count);
  const auto fits = [&](int items, int widest) {
    sort.tiles = static_cast<int>(divide_up(count, std::int64_t{items} * passes.threads));
    sort.widest = widest;
    return fits_beside_items(problem, path.tree_bytes() + path.own_bytes());
  };
  int widest = passes.widest();
  while (!fits(passes.items, widest)) {
    if (--widest < k_narrowest_digit) return {};
  }
  // Shorter tiles end sooner, while the chip has room for them all at once.
  while (passes.items / 2 >= tuning.fewest_items && fits(passes.items / 2, widest) &&
         sort.tiles <= resident * tuning.fill_percent / 100)
    passes.items /= 2;
  fits(passes.items, widest);

  path.m_may_decline = problem.ordering_bits() > tuning.most_passes * sort.widest &&
                       count > tuning.items_for_any_keys;
  sort.most_passes = path.m_may_decline ? tuning.most_passes : INT_MAX;
  sort.prefetch_distance = static_cast<int>(resident * tuning.prefetch / 100);
  path.m_pass_blocks = std::min<std::int64_t>(resident, sort.tiles);
  path.m_counting_blocks =
      std::min(std::int64_t{tuning.count_blocks} * device.multiprocessors,
               divide_up(count, std::int64_t{tuning.count_threads} * tuning.count_items));
  return path;
}

std::size_t DigitPath::tree_bytes() const {
  return count_tree_words(m_sort.tiles, m_sort.widest) * sizeof(std::uint64_t);
}

std::size_t DigitPath::counter_bytes() const {
  return sizeof(DigitCounters) +
         digit_counts_for(8 * m_counting.key_bytes, m_sort.widest) * sizeof(unsigned);
}

std::size_t DigitPath::own_bytes() const {
  constexpr std::size_t k_plan_and_padding = 1024;
  return counter_bytes() + k_plan_and_padding;
}

const int* DigitPath::enqueue(Call& call, const Operand& records, void* tree) const {
  DigitSort sort = m_sort;
  sort.plan = call.scratch<DigitPlan>(sizeof(DigitPlan));
  sort.counters = call.zeroed<DigitCounters>(counter_bytes());
  sort.tree = static_cast<unsigned long*>(tree);
  const KernelSpec counting(CountDigits{.data = records, .sort = sort}, m_counting);
  const KernelSpec passes(ScatterDigits{.data = records, .sort = sort}, m_passes);
  call.prepare({&counting, &passes});
  call.launch(counting, m_counting_blocks);
  call.launch(passes, m_pass_blocks);
  return sort.plan ? &sort.plan->is_declined : nullptr;
}

}  // namespace hipjit::sorting

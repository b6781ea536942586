#include <hipjit/numeric.hpp>

#include <algorithm>

#include "algorithms/plans/map.hpp"
#include "algorithms/plans/steps.hpp"
#include "algorithms/recorded/record_call.hpp"
#include "tuning/histogram.hpp"

namespace hipjit {
namespace {

/// A block counts in 32 bits.
constexpr std::int64_t k_most_items_per_block = 1 << 30;

}  // namespace

void detail::histogram(const Policy& policy, const Operand& numbers, std::int64_t count,
                       const Operand& counts, std::int64_t bins) {
  record_call(detail::histogram, policy, numbers, count, counts, bins);
  Call call(policy, {{numbers, count}, {counts, bins}});
  if (bins == 0) return;
  const std::size_t size = item_bytes(numbers).widest;
  const auto& tuning = call.tuning<HistogramTuning>(size);
  const std::int64_t tile = std::int64_t{tuning.threads} * run_length(size) * tuning.runs;
  const std::int64_t wanted =
      std::int64_t{tuning.blocks_per_unit} * call.properties().multiprocessors;
  const std::int64_t length =
      tile * divide_up(std::clamp<std::int64_t>(divide_up(count, wanted), tuning.least_items,
                                                k_most_items_per_block),
                       tile);
  const std::int64_t blocks = std::max<std::int64_t>(divide_up(count, length), 1);
  const bool is_shared = bins <= static_cast<std::int64_t>(
                                     call.properties().shared_memory_per_block / sizeof(unsigned));
  const std::int64_t summed_bins = is_shared && blocks == 1 ? 0 : bins;

  const Operand totals = call.buffer(type_of<std::uint64_t>(), summed_bins);
  call.zero(totals.contiguous(), summed_bins * sizeof(std::uint64_t));
  const kernels::Binning binning{.count = count,
                                 .length = length,
                                 .bins = bins,
                                 .totals = static_cast<std::uint64_t*>(totals.contiguous())};
  call.enqueue(HistogramStep{numbers, counts, binning, blocks, is_shared});
  enqueue_map(call, totals, summed_bins, counts);
  call.finish();
}

}  // namespace hipjit

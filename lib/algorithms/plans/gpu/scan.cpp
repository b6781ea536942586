
#include <numeric>

#include "algorithms/plans/gpu/tiling.hpp"
#include "algorithms/plans/steps.hpp"
#include "tuning/scan.hpp"

namespace hipjit {
namespace {

/// Leaves `stash_bytes` at 0.
kernels::ScanConfig config_for(const ScanStep& step, const ScanTuning& tuning, std::size_t widest) {
  const std::size_t accumulator = step.fold.type->size;
  // Only memory is sure to yield the type that the host expects.
  const std::size_t held = step.input.is(adaptor::pointer)
                               ? std::min(item_type(step.input).size, accumulator)
                               : accumulator;
  // Registers also take all of a zip's arrays and the keys, and a run of odd-sized items is long.
  const std::size_t loaded =
      run_length(widest) * (std::max(item_bytes(step.input).total, held) + step.heads.key_bytes);
  const int accesses = widest > 16 ? 1 : kernels::divide_up(static_cast<int>(loaded), 16);
  return {.threads = tuning.threads,
          .run = std::min(run_length(widest) * tuning.run_factor, 16),
          .runs = std::max(tuning.runs / accesses, 1),
          .emit = step.emit,
          .item_bytes = static_cast<int>(held),
          .prefetches = tuning.prefetch != 0,
          .resident_blocks = tuning.resident_blocks};
}

}  // namespace

void ScanStep::plan_for_gpu(Call& call) const {
  const std::size_t size = widest();
  const auto& tuning = call.tuning<ScanTuning>(size);
  kernels::ScanConfig config = config_for(*this, tuning, size);
  const std::int64_t batch = config.batch_length();
  const bool has_long_rows = heads.row_length > batch;
  const std::int64_t row_length = has_long_rows ? heads.row_length : count;

  int batches = 1;
  kernels::Tiling tiling{};
  if (heads.row_length > 0 && !has_long_rows) {
    // Whole rows need no look-back. A tile of whole runs, too, keeps its wide accesses.
    const std::int64_t unit = std::lcm<std::int64_t>(heads.row_length, config.run);
    tiling = cut_into_tiles(call, 1, count,
                            batch - batch % (2 * unit <= batch ? unit : heads.row_length), nullptr);
  } else {
    const int stash = config.stash_bytes_for(
        static_cast<int>(fold.type->size), static_cast<int>(fold.type->alignment),
        !has_long_rows && !heads.operand.is(adaptor::single_head));
    const std::int64_t most =
        std::min<std::int64_t>(tuning.batches, 1 + room_for_tile(call) / stash / config.threads);
    if (most > 1) config.stash_bytes = stash;
    batches = batches_for(call, count, row_length, batch, most);
    tiling = cut_into_tiles(call, count / row_length, row_length, batches * batch, fold.type);
  }

  // Each long row has a look-back of its own, and so needs no heads.
  const Heads one_head;
  const kernels::Scan kernel{.input = input,
                             .fold = fold.operand,
                             .heads = (has_long_rows ? one_head : heads).operand,
                             .output = output,
                             .tiling = tiling,
                             .tile_batches = batches};
  call.launch({kernel, config}, count / row_length * tiling.tiles);
}

}  // namespace hipjit

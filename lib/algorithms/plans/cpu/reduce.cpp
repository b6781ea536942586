

#include "algorithms/plans/scratch.hpp"
#include "algorithms/plans/steps.hpp"
#include "tuning/reduce_segments.hpp"

namespace hipjit {
namespace {

/// The work that is worth waking a thread for. It fixes the order of operations, so it must not
/// depend on the number of threads.
constexpr std::int64_t k_block_items = 1 << 16;

void reduce_rows(Call& call, const ReduceStep& step) {
  const Ranges& rows = step.ranges;
  const kernels::CpuReduceConfig config{.lanes = cpu_lanes(step.reducer)};
  if (rows.count > 1 && rows.row_length < k_block_items / 2) {
    const auto turns = static_cast<int>(k_block_items / rows.row_length);
    const kernels::CpuReduceShortRows kernel{.input = step.input,
                                             .reducer = step.reducer.operand,
                                             .output = step.output,
                                             .rows = {rows.count, rows.row_length, turns}};
    return call.launch({kernel, config}, divide_up(rows.count, turns));
  }
  const std::int64_t piece_length =
      divide_up(rows.row_length, divide_up(rows.row_length, k_block_items));
  const kernels::CpuReduceLongRows kernel{
      .input = step.input,
      .reducer = step.reducer.operand,
      .output = step.output,
      .rows = cut_rows(call, rows, piece_length, *step.reducer.type)};
  call.launch({kernel, config}, rows.count * kernel.rows.pieces);
}

void reduce_segments(Call& call, const ReduceStep& step) {
  const Reducer& reducer = step.reducer;
  const auto& tuning =
      call.tuning<ReduceSegmentsTuning>(std::max(item_bytes(step.input).total, reducer.type->size));
  const kernels::SegmentLine line = cut_line(call, step.ranges, k_block_items, *reducer.type);
  const KernelSpec reduce(kernels::CpuReduceSegments{.input = step.input,
                                                     .reducer = reducer.operand,
                                                     .output = step.output,
                                                     .offsets = step.ranges.offsets,
                                                     .line = line},
                          {.lanes = cpu_lanes(reducer), .lane_limit = tuning.lane_limit});
  if (line.stretches == 1) return call.launch(reduce, 1);

  const KernelSpec join(
      kernels::CpuJoinSegments{.reducer = reducer.operand, .output = step.output, .line = line},
      {});
  call.prepare({&reduce, &join});
  call.launch(reduce, line.stretches);
  call.launch(join, line.stretches);
}

}  // namespace

void ReduceStep::plan_for_cpu(Call& call) const {
  (ranges.offsets.empty() ? reduce_rows : reduce_segments)(call, *this);
}

}  // namespace hipjit



#include "algorithms/plans/scratch.hpp"
#include "algorithms/plans/steps.hpp"

namespace hipjit {
namespace {

/// A tile is read twice, so it should stay in its core's cache.
constexpr std::size_t k_tile_bytes = 128 << 10;

}  // namespace

void ScanStep::plan_for_cpu(Call& call) const {
  auto length = static_cast<int>(std::max<std::size_t>(k_tile_bytes / widest(), 1024));
  const bool holds_whole_rows = heads.row_length > 0 && heads.row_length <= length;
  if (holds_whole_rows) length -= length % static_cast<int>(heads.row_length);
  const std::int64_t tiles = divide_up(count, length);
  const kernels::CpuScan kernel{
      .input = input,
      .fold = fold.operand,
      .heads = heads.operand,
      .output = output,
      .count = count,
      .tile_length = length,
      .counters = holds_whole_rows ? nullptr : take_relay(call, tiles, *fold.type)};
  call.launch(
      {kernel, {.lanes = cpu_lanes(fold), .emit = emit, .is_built_in = fold.is_commutative}},
      tiles);
}

}  // namespace hipjit

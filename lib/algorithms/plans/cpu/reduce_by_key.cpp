#include <hipjit/kernels/interface/reduce_by_key.hpp>

#include <bit>

#include "algorithms/plans/scratch.hpp"
#include "algorithms/plans/steps.hpp"

namespace hipjit {
namespace {

/// A core's notes should stay in its cache.
constexpr std::size_t k_tile_bytes = 128 << 10;

}  // namespace

void ReduceByKeyStep::plan_for_cpu(Call& call) const {
  const auto items = static_cast<int>(std::bit_floor(k_tile_bytes / note_bytes()));
  const std::int64_t tiles = divide_up(count, items);
  call.launch(
      {kernels::CpuReduceByKey{.heads = heads,
                               .values = values,
                               .fold = reducer.operand,
                               .out = writer,
                               .count_type = type_tag(*counted.fields[0].type),
                               .length = count,
                               .counters = take_relay(call, tiles, counted)},
       {.items = items, .lanes = cpu_lanes(reducer), .is_built_in = reducer.is_commutative}},
      tiles);
}

}  // namespace hipjit

#include <hipjit/kernels/interface/select.hpp>

#include "algorithms/plans/scratch.hpp"
#include "algorithms/plans/steps.hpp"

namespace hipjit {
namespace {

/// A core's buffers should stay in its cache.
constexpr std::size_t k_tile_bytes = 64 << 10;

}  // namespace

void SelectStep::plan_for_cpu(Call& call) const {
  const auto items =
      static_cast<int>(std::max<std::size_t>(k_tile_bytes / item_type(flagged).size, 1));
  const std::int64_t tiles = divide_up(count, items);
  const kernels::CpuSelect kernel{.input = flagged,
                                  .selected = selected,
                                  .rejected = rejected,
                                  .total = total,
                                  .count = count,
                                  .counters = take_relay(call, tiles, type_of<std::uint64_t>())};
  call.launch({kernel, {.items = items}}, tiles);
}

}  // namespace hipjit

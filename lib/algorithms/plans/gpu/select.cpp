#include <hipjit/kernels/interface/select.hpp>

#include "algorithms/plans/gpu/tiling.hpp"
#include "algorithms/plans/steps.hpp"
#include "tuning/select.hpp"

namespace hipjit {

void SelectStep::plan_for_gpu(Call& call) const {
  const std::size_t size = item_type(flagged).size;
  const ItemBytes bytes = item_bytes(flagged);
  const auto& tuning = call.tuning<SelectTuning>(size);
  const int run = run_length(bytes.widest);
  // Registers hold the items of all of a zip's arrays, and a whole one for each narrow item.
  const auto words = static_cast<int>(run * kernels::divide_up(std::max(bytes.total, size), 4));
  const int runs = std::max(4 * tuning.runs / words, 1);
  const std::int64_t batch = std::int64_t{tuning.threads} * run * runs;
  const auto batch_bytes = static_cast<std::int64_t>(batch * size);
  const std::int64_t room = room_for_tile(call);
  const std::int64_t tile_bytes = std::min(room, std::int64_t{tuning.kilobytes} << 10);
  const kernels::SelectConfig config{
      .threads = tuning.threads,
      .run = run,
      .runs = runs,
      .most_batches = std::max(static_cast<int>(tile_bytes / batch_bytes), 1),
      .shared_item_bytes = batch_bytes <= room ? static_cast<int>(size) : 0,
      .prefetches = tuning.prefetch != 0};

  const Type& counter = counter_for(count);
  const int batches = batches_for(call, count, count, batch, config.most_batches);
  const kernels::Tiling tiling = cut_into_tiles(call, 1, count, batches * batch, &counter);
  call.launch({kernels::Select{.input = flagged,
                               .selected = selected,
                               .rejected = rejected,
                               .total = total,
                               .count_type = type_tag(counter),
                               .tiling = tiling,
                               .batches = batches},
               config},
              tiling.tiles);
}

}  // namespace hipjit

#include <hipjit/kernels/interface/reduce_by_key.hpp>

#include <bit>

#include "algorithms/plans/gpu/tiling.hpp"
#include "algorithms/plans/steps.hpp"
#include "tuning/reduce_by_key.hpp"

namespace hipjit {

void ReduceByKeyStep::plan_for_gpu(Call& call) const {
  const std::size_t size = std::max(key.size, reducer.type->size);
  const auto& tuning = call.tuning<ReduceByKeyTuning>(size);
  const std::size_t widest = std::max({size, item_bytes(values).widest, std::size_t{2}});
  const kernels::ReduceByKeyConfig config{
      .threads = tuning.threads,
      .run = tuning.run_factor * run_length(std::bit_ceil(widest)),
      .runs = tuning.runs,
      .note_bytes = static_cast<int>(note_bytes()),
      .prefetches = tuning.prefetch != 0};
  const std::int64_t batch = std::int64_t{config.threads} * config.run * config.runs;
  const std::int64_t fitting = room_for_tile(call) / (batch * config.note_bytes);
  const int batches =
      batches_for(call, count, count, batch, std::clamp<std::int64_t>(fitting, 1, tuning.batches));
  const kernels::Tiling tiling = cut_into_tiles(call, 1, count, batches * batch, &counted);
  call.launch({kernels::ReduceByKey{.heads = heads,
                                    .values = values,
                                    .fold = reducer.operand,
                                    .out = writer,
                                    .count_type = type_tag(*counted.fields[0].type),
                                    .tiling = tiling,
                                    .batches = batches},
               config},
              tiling.tiles);
}

}  // namespace hipjit

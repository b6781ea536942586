// How the single-pass kernels' ranges are cut into tiles on a GPU.
#pragma once

#include <hipjit/kernels/interface/tiling.hpp>

#include "algorithms/dispatch/call.hpp"

namespace hipjit {

/// The dynamic shared memory that a tile may take. The rest is left for the look-back.
inline std::int64_t room_for_tile(const Call& call) {
  return static_cast<std::int64_t>(call.properties().shared_memory_per_block) * 7 / 8;
}

/// How many batches, up to `most`, a tile should have when `count` items lie in such rows.
int batches_for(const Call& call, std::int64_t count, std::int64_t row_length,
                std::int64_t batch_length, std::int64_t most);

/// `carry` is the type that tiles pass on, or null if they pass nothing.
kernels::Tiling cut_into_tiles(Call& call, std::int64_t rows, std::int64_t row_length,
                               std::int64_t tile_length, const Type* carry);

}  // namespace hipjit

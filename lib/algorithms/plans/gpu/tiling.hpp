// The host's side of kernels/block/tile_chain.hpp.
#pragma once

#include "algorithms/dispatch/call.hpp"

namespace hipjit {

struct Tiling {
  Operand operand;
  std::int64_t blocks;
};

/// Cuts each row into tiles. `carry` is the type that they pass on, or null if they pass nothing.
Tiling tile_rows(Call& call, std::int64_t rows, std::int64_t row_length, std::int64_t tile_length,
                 const Type* carry);

/// How many batches, up to `most`, a tile should have when `count` items lie in such rows.
std::int64_t batches_for(const Call& call, std::int64_t count, std::int64_t row_length,
                         std::int64_t batch_length, std::int64_t most);

/// Zeroed counters, followed by so many 8-byte cells of mailboxes.
void* look_back_memory(Call& call, std::int64_t cells);

}  // namespace hipjit

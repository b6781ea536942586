

#include "algorithms/plans/gpu/tiling.hpp"
#include "algorithms/plans/scratch.hpp"

namespace hipjit {

int batches_for(const Call& call, std::int64_t count, std::int64_t row_length,
                std::int64_t batch_length, std::int64_t most) {
  // Larger tiles pay once there are enough to fill the device, or if they spare the look-back.
  constexpr std::int64_t k_tiles_to_fill_a_unit = 4;
  const std::int64_t filling =
      k_tiles_to_fill_a_unit * call.properties().multiprocessors * batch_length;
  const std::int64_t wanted =
      row_length <= most * batch_length ? most : std::clamp<std::int64_t>(count / filling, 1, most);
  return static_cast<int>(
      divide_up(row_length, divide_up(row_length, wanted * batch_length) * batch_length));
}

kernels::Tiling cut_into_tiles(Call& call, std::int64_t rows, std::int64_t row_length,
                               std::int64_t tile_length, const Type* carry) {
  kernels::Tiling tiling{.length = row_length,
                         .tiles = static_cast<unsigned>(divide_up(row_length, tile_length)),
                         .tile_length = static_cast<int>(tile_length)};
  if (tiling.tiles == 1 || !carry) return tiling;
  const std::int64_t cells =
      rows * tiling.mailboxes_in_row() * kernels::cells_in_mailbox(carry->size);
  tiling.counters = take_mailboxes(call, cells);
  if (cells <= k_most_cells_to_reset) tiling.cells_to_reset = static_cast<int>(cells);
  return tiling;
}

}  // namespace hipjit

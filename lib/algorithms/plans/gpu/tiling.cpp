#include "algorithms/plans/gpu/tiling.hpp"

#include <algorithm>

namespace hipjit {
namespace {

constexpr std::size_t k_counter_bytes = 256;  // sizeof(kernels::ScanCounters)
/// Up to here a kernel zeroes its own mailboxes, which saves a launch; beyond, a memset is faster.
constexpr std::int64_t k_most_cells_to_reset = 4096;
constexpr std::int64_t k_tiles_to_fill_a_unit = 4;

}  // namespace

Tiling tile_rows(Call& call, std::int64_t rows, std::int64_t row_length, std::int64_t tile_length,
                 const Type* carry) {
  const std::int64_t tiles = divide_up(row_length, tile_length);
  const std::int64_t cells =
      tiles > 1 && carry ? rows * (tiles + tiles / 31) * divide_up(carry->size, 4) : 0;
  void* const memory = cells > 0 ? look_back_memory(call, cells) : nullptr;
  return {applied(adaptor::tiling, nullptr, row_length, static_cast<unsigned>(tiles),
                  static_cast<int>(tile_length), memory,
                  static_cast<int>(cells <= k_most_cells_to_reset ? cells : 0)),
          rows * tiles};
}

std::int64_t batches_for(const Call& call, std::int64_t count, std::int64_t row_length,
                         std::int64_t batch_length, std::int64_t most) {
  // Larger tiles pay once there are enough to fill the device, or if they spare the look-back.
  const std::int64_t filling =
      k_tiles_to_fill_a_unit * call.properties().multiprocessors * batch_length;
  const std::int64_t wanted =
      row_length <= most * batch_length ? most : std::clamp<std::int64_t>(count / filling, 1, most);
  return divide_up(row_length, divide_up(row_length, wanted * batch_length) * batch_length);
}

void* look_back_memory(Call& call, std::int64_t cells) {
  const std::size_t bytes = k_counter_bytes + 8 * cells;
  if (cells <= k_most_cells_to_reset) return call.zeroed(bytes);
  void* const memory = call.scratch(bytes);
  call.zero(memory, bytes);
  return memory;
}

}  // namespace hipjit

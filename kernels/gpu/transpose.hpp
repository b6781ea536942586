// Transposes a tile through shared memory.
#pragma once

#include <hipjit/kernels/interface/transpose.hpp>
#include <hipjit/kernels/operands/pointer.hpp>

namespace hipjit::kernels {

template <class Input, class Output>
template <const TransposeConfig& config>
HIPJIT_INLINE void Transpose<Input, Output>::execute() const {
  using Value = typename Input::Value;
  constexpr int tile_items = 1 << config.tile_bits;
  constexpr int items = tile_items / config.threads;
  // Rows of an odd length put a column's items in different banks. Two items become three.
  __shared__ Uninitialized<Value, tile_items / 2 * 3> shared;
  const int pitch = (1 << tile.column_bits) | 1;
  const TransposedPart part =
      transposed_part(shape, tile, config.tile_bits, static_cast<unsigned>(block_id()));
  const int matrix_shift = tile.row_bits + tile.column_bits;
  const int row_mask = (1 << tile.row_bits) - 1;
  const int column_mask = (1 << tile.column_bits) - 1;
  const auto holds = [&](int matrix, int row, int column) {
    return matrix < part.matrices && row < part.rows && column < part.columns;
  };

  // All loads come first, so that they overlap.
  Value own[items] = {};
#pragma unroll
  for (int slot = 0; slot < items; ++slot) {
    const int at = slot * config.threads + thread_id();
    const int matrix = at >> matrix_shift;
    const int row = (at >> tile.column_bits) & row_mask;
    const int column = at & column_mask;
    if (holds(matrix, row, column))
      own[slot] = input.load(part.input + (matrix * shape.rows + row) * shape.columns + column);
  }
#pragma unroll
  for (int slot = 0; slot < items; ++slot) {
    const int at = slot * config.threads + thread_id();
    shared[(at >> tile.column_bits) * pitch + (at & column_mask)] = own[slot];
  }
  block_barrier();
#pragma unroll
  for (int slot = 0; slot < items; ++slot) {
    const int at = slot * config.threads + thread_id();
    const int matrix = at >> matrix_shift;
    const int column = (at >> tile.row_bits) & column_mask;
    const int row = at & row_mask;
    if (holds(matrix, row, column)) {
      output.store(part.output + (matrix * shape.columns + column) * shape.rows + row,
                   shared[((matrix << tile.row_bits) + row) * pitch + column]);
    }
  }
}

}  // namespace hipjit::kernels

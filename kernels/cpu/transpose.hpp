// Transposes a tile on a CPU core, through a copy that stays in its cache. Read in place, the rows
// of a matrix whose width is a power of two would all compete for the same few cache lines.
#pragma once

#include <hipjit/kernels/interface/transpose.hpp>
#include <hipjit/kernels/operands/pointer.hpp>

namespace hipjit::kernels {

template <class Input, class Output>
template <const TransposeConfig& config>
HIPJIT_INLINE void CpuTranspose<Input, Output>::execute() const {
  Uninitialized<typename Input::Value, (3 << config.tile_bits) / 2> copy;
  const TransposedPart part =
      transposed_part(shape, tile, config.tile_bits, static_cast<unsigned>(block_id()));
  const int pitch = part.columns | 1;
  for (int matrix = 0; matrix < part.matrices; ++matrix) {
    const Index start = matrix * shape.rows * shape.columns;
    for (int row = 0; row < part.rows; ++row) {
      const Index from = part.input + start + row * shape.columns;
      for (int column = 0; column < part.columns; ++column)
        copy[row * pitch + column] = input.load(from + column);
    }
    for (int column = 0; column < part.columns; ++column) {
      const Index to = part.output + start + column * shape.rows;
      for (int row = 0; row < part.rows; ++row) output.store(to + row, copy[row * pitch + column]);
    }
  }
}

}  // namespace hipjit::kernels

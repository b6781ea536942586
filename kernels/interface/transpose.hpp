// The kernels that transpose matrices tile by tile, so that both reads and writes are coalesced.
#pragma once

#include <hipjit/kernels/interface/columns.hpp>

namespace hipjit::kernels {

/// A tile's extents are powers of two. It spans several matrices if they are small.
struct TransposeTile {
  int row_bits;
  int column_bits;
};

struct TransposeConfig {
  int threads;
  int tile_bits;  ///< A tile has 2^tile_bits items.
};

/// `shape` is the input's. Each block takes one tile.
template <class Input, class Output>
struct Transpose {
  HIPJIT_KERNEL(TransposeConfig, "gpu/transpose.hpp");

  const Input& input;
  const Output& output;
  Matrices shape;
  TransposeTile tile;
};

template <class Input, class Output>
struct CpuTranspose {
  HIPJIT_KERNEL(TransposeConfig, "cpu/transpose.hpp");

  const Input& input;
  const Output& output;
  Matrices shape;
  TransposeTile tile;
};

/// Where a tile starts, and how much of it lies within the matrices.
struct TransposedPart {
  Index input;
  Index output;
  int matrices;
  int rows;
  int columns;
};

HIPJIT_PORTABLE constexpr TransposedPart transposed_part(const Matrices& shape, TransposeTile tile,
                                                         int tile_bits, unsigned number) {
  const int matrix_bits = tile_bits - tile.row_bits - tile.column_bits;
  const auto across = static_cast<unsigned>(((shape.columns - 1) >> tile.column_bits) + 1);
  const auto down = static_cast<unsigned>(((shape.rows - 1) >> tile.row_bits) + 1);
  const Index column = Index{number % across} << tile.column_bits;
  const Index row = Index{number / across % down} << tile.row_bits;
  const Index matrix = Index{number / across / down} << matrix_bits;
  return {(matrix * shape.rows + row) * shape.columns + column,
          (matrix * shape.columns + column) * shape.rows + row,
          static_cast<int>(lesser<Index>(shape.matrices - matrix, 1 << matrix_bits)),
          static_cast<int>(lesser<Index>(shape.rows - row, 1 << tile.row_bits)),
          static_cast<int>(lesser<Index>(shape.columns - column, 1 << tile.column_bits))};
}

}  // namespace hipjit::kernels

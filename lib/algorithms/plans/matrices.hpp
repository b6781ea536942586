// The algorithms on row-major matrices that tensors need beyond those on rows. They are entry
// points like those of the C++ interface: each is a whole call, and can be recorded.
#pragma once

#include <hipjit/kernels/interface/columns.hpp>
#include <hipjit/reduce.hpp>
#include <hipjit/scan.hpp>

namespace hipjit::detail {

using kernels::Matrices;

// No shape here is empty.

/// As reduce(), with one result for each column.
void reduce_columns(const Policy& policy, const Operand& input, const Matrices& shape,
                    const Type& type, const Operand& op, const Operand& init,
                    const Operand& output);
/// As find_extremum(); a position is a row's number.
void find_column_extrema(const Policy& policy, Extremum wanted, const Operand& input,
                         const Matrices& shape, const Operand& less, const Operand& values,
                         const Operand& positions);
/// As scan(), down each column.
void scan_columns(const Policy& policy, const Scan& how, const Operand& input,
                  const Matrices& shape, const Operand& output);

/// Larger items fill whole memory sectors in any order, and gain nothing from tiles.
inline constexpr std::size_t k_most_transposed_bytes = 16;

/// Writes each matrix with its rows as columns.
void transpose(const Policy& policy, const Operand& input, const Matrices& shape,
               const Operand& output);

}  // namespace hipjit::detail

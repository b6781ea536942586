// Top-k of rows that are sorted on chip: an output that keeps only the first k items of each.
#pragma once

#include <hipjit/kernels/gpu/sort/tile/layouts.hpp>
#include <hipjit/kernels/operands/sort/arrays.hpp>

namespace hipjit::kernels::sort {

template <class Base>
struct FirstOfRows {
  Base base;
  int k;
  PackedRows rows;
  Index first_row = 0;

  template <class T>
  HIPJIT_INLINE void store(Index position, const T& item) const {
    const int row = rows.row_of(static_cast<int>(position));
    const int rank = static_cast<int>(position) - row * rows.length;
    if (rank < k) base.store(first_row * k + (row * k + rank), item);
  }
};

template <class Base>
inline constexpr bool only_stores<FirstOfRows<Base>> = true;

/// `begin` is the start of a row.
template <class Base>
HIPJIT_INLINE FirstOfRows<Base> advanced(const FirstOfRows<Base>& first, Index begin) {
  return {first.base, first.k, first.rows, begin / first.rows.length};
}

}  // namespace hipjit::kernels::sort

namespace hipjit::kernels {

template <class Base>
HIPJIT_INLINE sort::FirstOfRows<Base> make_first_of_rows(const Base& base, int k, int row_length) {
  return {base, k, sort::PackedRows(row_length)};
}

}  // namespace hipjit::kernels

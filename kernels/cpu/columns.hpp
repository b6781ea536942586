// Reduces and scans columns on a CPU core. It keeps a total for each column of a strip, and adds
// whole rows to them, in loops that the compiler vectorises.
#pragma once

#include <hipjit/kernels/interface/columns.hpp>
#include <hipjit/kernels/operands/reducers.hpp>

namespace hipjit::kernels {

struct ColumnStrip {
  Index chunk;
  Index first_row;
  Index last_row;
  Index origin;  ///< The index of its first column's item in row 0.
  Index result;  ///< The index of that column's result for this chunk.
  int width;
};

/// Calls visit(strip) for each of this block's strips.
template <int strip_width, class Visit>
HIPJIT_INLINE void for_each_strip(const ColumnChunks& cut, const Visit& visit) {
  const auto [matrices, rows, columns] = cut.shape;
  const Index in_row = divide_up(columns, Index{strip_width});
  const Index strips = matrices * cut.chunks * in_row;
  const Index each = divide_up(strips, block_count());
  Index strip = block_id() * each;
  Index column = strip % in_row * strip_width;
  Index chunk = strip / in_row % cut.chunks;
  Index matrix = strip / in_row / cut.chunks;
  for (const Index last = lesser(strip + each, strips); strip < last; ++strip) {
    visit(ColumnStrip{chunk, chunk * cut.chunk_rows, lesser((chunk + 1) * cut.chunk_rows, rows),
                      matrix * rows * columns + column,
                      (matrix * cut.chunks + chunk) * columns + column,
                      static_cast<int>(lesser<Index>(columns - column, strip_width))});
    column += strip_width;
    if (column < columns) continue;
    column = 0;
    if (++chunk < cut.chunks) continue;
    chunk = 0;
    ++matrix;
  }
}

template <class Input, class Reducer, class Output>
template <const CpuColumnConfig& config>
HIPJIT_INLINE void CpuReduceColumns<Input, Reducer, Output>::execute() const {
  // Several rows in one pass over the totals save most of their loads and stores.
  constexpr int depth = 4;
  const Index columns = cut.shape.columns;
  for_each_strip<config.strip>(cut, [&](const ColumnStrip& strip) {
    Uninitialized<typename Reducer::Value, config.strip> totals;
    const auto item = [&](Index row, int i) {
      return input.load(strip.origin + row * columns + i);
    };
    Index row = strip.first_row;
    for (int i = 0; i < strip.width; ++i) totals[i] = reducer.lift(item(row, i), row);
    for (++row; row + depth <= strip.last_row; row += depth) {
      for (int i = 0; i < strip.width; ++i) {
        auto total = totals[i];
#pragma unroll
        for (int j = 0; j < depth; ++j) total = reducer.append(total, item(row + j, i), row + j);
        totals[i] = total;
      }
    }
    for (; row < strip.last_row; ++row) {
      for (int i = 0; i < strip.width; ++i)
        totals[i] = reducer.append(totals[i], item(row, i), row);
    }
    for (int i = 0; i < strip.width; ++i) output.store(strip.result + i, reducer.finish(totals[i]));
  });
}

template <class Input, class Reducer, class Carries, class Output>
template <const CpuColumnConfig& config>
HIPJIT_INLINE void CpuScanColumns<Input, Reducer, Carries, Output>::execute() const {
  using Value = typename Reducer::Value;
  const Index columns = cut.shape.columns;
  for_each_strip<config.strip>(cut, [&](const ColumnStrip& strip) {
    Uninitialized<Value, config.strip> prefixes;
    Index row = strip.first_row;
    if (strip.chunk > 0) {
      for (int i = 0; i < strip.width; ++i) prefixes[i] = carries.load(strip.result - columns + i);
    } else if constexpr (Reducer::has_init) {
      for (int i = 0; i < strip.width; ++i) prefixes[i] = reducer.empty();
    } else {
      for (int i = 0; i < strip.width; ++i) {
        prefixes[i] = reducer.lift(input.load(strip.origin + i), 0);
        output.store(strip.origin + i, prefixes[i]);
      }
      ++row;
    }
    for (; row < strip.last_row; ++row) {
      const Index start = strip.origin + row * columns;
      for (int i = 0; i < strip.width; ++i) {
        const Value prefix = prefixes[i];
        const Value next = reducer.append(prefix, input.load(start + i), 0);
        prefixes[i] = next;
        output.store(start + i, either(is_exclusive, prefix, next));
      }
    }
  });
}

}  // namespace hipjit::kernels

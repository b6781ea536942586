// Reduces rows of equal length; a flat range is one row. The order of operations depends only on
// the shape and the tuning, so floats come out the same on every run.
#pragma once

#include <hipjit/kernels/platform/memory.hpp>
#include <hipjit/kernels/wave/reduce.hpp>

namespace hipjit::kernels {

/// Each group of Config::width lanes takes `turns` rows, one after another.
template <class Config, class Input, class Reducer, class Output>
HIPJIT_INLINE void reduce_short_rows(const Input& input, const Reducer& reducer,
                                     const Output& output, Index rows, Index length, int turns) {
  using Shape = Sweep<Config::width, Config::run, Config::runs, Config::is_commutative != 0>;
  constexpr int groups = Config::threads / Config::width;
#pragma unroll 1
  for (int turn = 0; turn < turns; ++turn) {
    const Index first_row = (block_id() * turns + turn) * groups;
    if (first_row >= rows) return;
    const Index row = first_row + thread_id() / Config::width;
    const auto total = sweep<Shape>(input, reducer, lesser(row, rows - 1) * length, 0, length);
    if (row < rows && thread_id() % Config::width == 0) output.store(row, reducer.finish(total));
  }
}

/// Each wave takes one stretch of [first, last). Thread 0 gets the result.
template <int threads, class Shape, class Input, class Reducer, class Totals>
HIPJIT_INLINE auto sweep_block(const Input& input, const Reducer& reducer, Index origin,
                               Index first, Index last, Totals& totals) {
  constexpr int waves = threads / wave_size;
  if constexpr (waves == 1) {
    return sweep<Shape>(input, reducer, origin, first, last);
  } else {
    constexpr int grain = Shape::width * Shape::run;
    const Index stretch = divide_up(last - first, waves * grain) * grain;
    const Index begin = first + wave_id() * stretch;
    typename Reducer::Value total{};
    if (begin < last) {
      total = sweep<Shape>(input, reducer, origin, begin, lesser(begin + stretch, last));
      if (lane_id() == 0) totals[wave_id()] = total;
    }
    block_barrier();
    if (wave_id() == 0) {
      const bool is_used = lane_id() < waves && first + lane_id() * stretch < last;
      if (is_used) total = totals[lane_id()];
      total = wave_reduce<waves>(total, reducer, count_ones(ballot(is_used)) - 1 - lane_id());
    }
    return total;
  }
}

/// Each row is cut into `pieces` of `piece_length`, one for each block. The block that finishes
/// last reduces the row's partial results, in their order.
template <class Config, class Input, class Reducer, class Output>
HIPJIT_INLINE void reduce_long_rows(const Input& input, const Reducer& reducer,
                                    const Output& output, Index length, unsigned pieces,
                                    Index piece_length, void* memory, unsigned* arrivals) {
  using Value = typename Reducer::Value;
  constexpr bool is_commutative = Config::is_commutative != 0;
  constexpr int waves = Config::threads / wave_size;
  __shared__ Uninitialized<meta::If<waves == 1, char, Value>, waves> totals;
  __shared__ bool is_last;

  const Index row = static_cast<unsigned>(block_id()) / pieces;
  const Index first = static_cast<unsigned>(block_id()) % pieces * piece_length;
  using Shape = Sweep<wave_size, Config::run, Config::runs, is_commutative>;
  Value total = sweep_block<Config::threads, Shape>(input, reducer, row * length, first,
                                                    lesser(first + piece_length, length), totals);

  if (pieces > 1) {
    const Pointer<Value> partials{static_cast<Value*>(memory)};
    if (thread_id() == 0) {
      partials.store(block_id(), total);
      device_fence();
      is_last = arrive(&arrivals[row], pieces) == pieces - 1;
      if (is_last) device_fence();
    }
    if constexpr (Config::threads > 1) block_barrier();
    if (!is_last) return;
    using Rest = Sweep<wave_size, 1, is_commutative && sizeof(Value) <= 16 ? 4 : 1, is_commutative>;
    total = sweep_block<Config::threads, Rest>(partials, OfPartials<Reducer>{reducer}, row * pieces,
                                               0, pieces, totals);
  }
  if (thread_id() == 0) output.store(row, reducer.finish(total));
}

}  // namespace hipjit::kernels

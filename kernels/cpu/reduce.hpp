// Reduces rows and segments on CPU cores.
#pragma once

#include <hipjit/kernels/cpu/sweep.hpp>
#include <hipjit/kernels/thread/merge.hpp>

namespace hipjit::kernels {

template <class Input, class Reducer, class Output>
template <const CpuReduceConfig& config>
HIPJIT_INLINE void CpuReduceShortRows<Input, Reducer, Output>::execute() const {
  const Index last = lesser((block_id() + 1) * rows.turns, rows.count);
#pragma unroll 1
  for (Index row = block_id() * rows.turns; row < last; ++row) {
    const auto total = sweep_core<config.lanes>(input, reducer, row * rows.length, 0, rows.length);
    output.store(row, reducer.finish(total));
  }
}

template <class Input, class Reducer, class Output>
template <const CpuReduceConfig& config>
HIPJIT_INLINE void CpuReduceLongRows<Input, Reducer, Output>::execute() const {
  using Value = typename Reducer::Value;
  const Index row = block_id() / rows.pieces;
  const Index first = block_id() % rows.pieces * rows.piece_length;
  Value total = sweep_core<config.lanes>(input, reducer, row * rows.length, first,
                                         lesser(first + rows.piece_length, rows.length));
  if (rows.pieces > 1) {
    if (!hand_in_piece(rows, row, total)) return;
    const Pointer<Value> partials{static_cast<Value*>(rows.partials)};
    total =
        sweep_thread<1>(partials, OfPartials<Reducer>{reducer}, row * rows.pieces, 0, rows.pieces);
  }
  output.store(row, reducer.finish(total));
}

template <class Input, class Reducer, class Output, class Offsets>
template <const CpuReduceSegmentsConfig& config>
HIPJIT_INLINE void CpuReduceSegments<Input, Reducer, Output, Offsets>::execute() const {
  const Index start = block_id() * line.stretch_length;
  if (line.stretches > 1) line.unfinished[block_id()] = {-1, 0};
  const Index first = partition_point<Index>(0, line.segments, [&](Index segment) {
    return line.position(segment, offset_of(line, offsets, segment)) >= start;
  });

  // The segment before the first may reach into this stretch.
  for (Index segment = greater_of<Index>(first - 1, 0); segment < line.segments; ++segment) {
    const Index origin = offset_of(line, offsets, segment);
    const Index length = offset_of(line, offsets, segment + 1) - origin;
    const Index position = line.position(segment, origin);
    if (position >= start + line.stretch_length) break;
    if (length <= config.lane_limit) {
      if (position < start) continue;
      output.store(segment, length > 0 ? reducer.finish(sweep_thread<config.lanes>(
                                             input, reducer, origin, 0, length))
                                       : reducer.empty());
    } else if (position + length > start) {
      const SegmentPart part(line, block_id(), segment, origin, length);
      part.deliver(sweep_core<config.lanes>(input, reducer, origin, part.first, part.last), line,
                   reducer, output);
    }
  }
}

template <class Reducer, class Output>
template <const CoreConfig& config>
HIPJIT_INLINE void CpuJoinSegments<Reducer, Output>::execute() const {
  const auto [segment, last_stretch] = line.unfinished[block_id()];
  if (segment < 0) return;
  const PartsOfSegment<typename Reducer::Value> parts{{}, line.parts, block_id()};
  output.store(segment, reducer.finish(sweep_thread<1>(parts, OfPartials<Reducer>{reducer}, 0, 0,
                                                       last_stretch - block_id() + 1)));
}

}  // namespace hipjit::kernels

// Reductions by one thread: a CPU core, or a lane that has a short segment to itself.
#pragma once

#include <hipjit/kernels/interface/reduce.hpp>
#include <hipjit/kernels/operands/reducers.hpp>

namespace hipjit::kernels {

/// Reduces the items at positions [first, last) of the range that starts at `origin`; first < last.
/// It keeps `lanes` totals side by side, which become a CPU's vectors and reorder the items.
template <int lanes, class Input, class Reducer>
HIPJIT_INLINE auto sweep_thread(const Input& input, const Reducer& reducer, Index origin,
                                Index first, Index last) {
  auto total = reducer.lift(input.load(origin + first), first);
  Index at = first + 1;
  if constexpr (lanes > 1) {
    if (last - at >= 2 * lanes) {
      decltype(total) totals[lanes];
      for (int i = 0; i < lanes; ++i) totals[i] = reducer.lift(input.load(origin + at + i), at + i);
#ifdef __clang__
// Vectors belong across the totals. Along this loop, they would need gathers.
#pragma clang loop vectorize(disable) interleave(disable)
#endif
      for (at += lanes; at + lanes <= last; at += lanes) {
        for (int i = 0; i < lanes; ++i)
          totals[i] = reducer.append(totals[i], input.load(origin + at + i), at + i);
      }
      for (int i = 0; i < lanes; ++i) total = reducer(total, totals[i]);
    }
  }
  for (; at < last; ++at) total = reducer.append(total, input.load(origin + at), at);
  return total;
}

/// Leaves the block's total of its piece of a row, and says whether the row's other blocks have all
/// done so. Then their totals can be read.
template <class Value>
HIPJIT_INLINE bool hand_in_piece(const LongRows& rows, Index row, const Value& total) {
  store_through(static_cast<Value*>(rows.partials) + block_id(), total);
  finish_accesses();
  const bool is_last = arrive(&rows.arrivals[row], rows.pieces) == rows.pieces - 1;
  if (is_last) acquire_fence();
  return is_last;
}

/// Where a segment starts. Clamped, so that bad offsets give wrong sums but touch no other memory.
template <class Offsets>
HIPJIT_INLINE Index offset_of(const SegmentLine& line, const Offsets& offsets, Index segment) {
  return greater_of<Index>(
      0, lesser(static_cast<Index>(offsets.load(lesser(segment, line.segments))), line.items));
}

/// The items [first, last) of a segment, which are those that lie in one stretch of the line.
struct SegmentPart {
  Index stretch;
  Index segment;
  Index length;    ///< Of the whole segment.
  Index position;  ///< Of its start, on the line.
  Index first;
  Index last;

  HIPJIT_INLINE SegmentPart(const SegmentLine& line, Index stretch, Index segment, Index origin,
                            Index length)
      : stretch(stretch),
        segment(segment),
        length(length),
        position(line.position(segment, origin)),
        first(greater_of<Index>(stretch * line.stretch_length - position, 0)),
        last(lesser((stretch + 1) * line.stretch_length - position, length)) {}

  /// Stores the part's total as the segment's result, or for the kernel that joins the parts.
  template <class Reducer, class Output>
  HIPJIT_INLINE void deliver(const typename Reducer::Value& total, const SegmentLine& line,
                             const Reducer& reducer, const Output& output) const {
    auto* const parts = static_cast<typename Reducer::Value*>(line.parts);
    if (first > 0) {
      parts[2 * stretch] = total;
    } else if (last < length) {
      parts[2 * stretch + 1] = total;
      line.unfinished[stretch] = {segment, (position + length - 1) / line.stretch_length};
    } else {
      output.store(segment, reducer.finish(total));
    }
  }
};

/// The totals of the parts of the segment that `stretch` left unfinished.
template <class T>
struct PartsOfSegment : Computed<PartsOfSegment<T>, T> {
  const void* parts;
  Index stretch;

  HIPJIT_INLINE T at(Index index) const {
    return static_cast<const T*>(parts)[2 * (stretch + index) + (index == 0 ? 1 : 0)];
  }
};

}  // namespace hipjit::kernels

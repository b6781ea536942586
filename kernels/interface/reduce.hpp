// The kernels that reduce rows of equal length, or segments of any lengths. A flat range is one
// row. The order of operations depends only on the sizes and the config, so floats come out the
// same on every run.
#pragma once

#include <hipjit/kernels/interface/kernel.hpp>

namespace hipjit::kernels {

struct ReduceConfig {
  int threads;
  int run;              ///< Consecutive items that a thread loads in one access.
  int runs;             ///< Such loads that it has in flight.
  bool is_commutative;  ///< Whether items may meet in any order.
  int width;            ///< The lanes that share a range: a wave, or a power of two below.
  int resident_blocks = 0;
};

struct CpuReduceConfig {
  static constexpr int threads = 1;
  int lanes;  ///< Totals that a core keeps side by side. 1 unless items may meet in any order.
};

/// Each group of lanes, or each core, takes `turns` rows, one after another.
struct ShortRows {
  Index count;
  Index length;
  int turns;
};

template <class Input, class Reducer, class Output>
struct ReduceShortRows {
  HIPJIT_KERNEL(ReduceConfig, "gpu/reduce.hpp");

  const Input& input;
  const Reducer& reducer;
  const Output& output;
  ShortRows rows;
};

template <class Input, class Reducer, class Output>
struct CpuReduceShortRows {
  HIPJIT_KERNEL(CpuReduceConfig, "cpu/reduce.hpp");

  const Input& input;
  const Reducer& reducer;
  const Output& output;
  ShortRows rows;
};

/// Each row is cut into `pieces`, one for each block. The block that finishes last reduces the
/// row's partial results, in their order.
struct LongRows {
  Index length;
  unsigned pieces;
  Index piece_length;
  void* partials;      ///< An accumulator for each block, unless rows are one piece.
  unsigned* arrivals;  ///< A zero for each row, which is left so.
};

template <class Input, class Reducer, class Output>
struct ReduceLongRows {
  HIPJIT_KERNEL(ReduceConfig, "gpu/reduce.hpp");

  const Input& input;
  const Reducer& reducer;
  const Output& output;
  LongRows rows;
};

template <class Input, class Reducer, class Output>
struct CpuReduceLongRows {
  HIPJIT_KERNEL(CpuReduceConfig, "cpu/reduce.hpp");

  const Input& input;
  const Reducer& reducer;
  const Output& output;
  LongRows rows;
};

/// The segment that a stretch began but did not finish, or -1, and the stretch that does.
struct Unfinished {
  Index segment;
  Index last_stretch;
};

/// To even out the load, segments are laid along a line on which each takes up `segment_cost`, and
/// each item 1. Every wave or core takes one stretch of that line, and the segments that start in
/// it. If a long one runs past the stretch, later stretches each reduce their part of it, and a
/// second kernel joins the parts.
struct SegmentLine {
  /// A multiple of every run, so that a wave that takes over a segment starts on a wide access.
  static constexpr int segment_cost = 16;

  Index segments;
  Index items;
  Index stretch_length;
  Index stretches;
  /// Accumulator 2i is stretch i's part of an earlier segment, and 2i + 1 of its unfinished one.
  void* parts;
  Unfinished* unfinished;

  /// Where on the line a segment's item lies, given the item's index in the input.
  static HIPJIT_PORTABLE constexpr Index position(Index segment, Index item) {
    return segment * segment_cost + item;
  }
};

struct ReduceSegmentsConfig {
  int threads;
  int run;
  int runs;
  bool is_commutative;
  int lane_limit;   ///< The longest segment that one lane reduces alone.
  int single_runs;  ///< Loads in flight for a part that is too short for wide ones.
};

template <class Input, class Reducer, class Output, class Offsets>
struct ReduceSegments {
  HIPJIT_KERNEL(ReduceSegmentsConfig, "gpu/reduce_segments.hpp");

  const Input& input;
  const Reducer& reducer;
  const Output& output;
  const Offsets& offsets;
  SegmentLine line;
};

template <class Reducer, class Output>
struct JoinSegments {
  HIPJIT_KERNEL(ReduceSegmentsConfig, "gpu/reduce_segments.hpp");
  static constexpr bool starts_early = true;

  const Reducer& reducer;
  const Output& output;
  SegmentLine line;
};

struct CpuReduceSegmentsConfig {
  static constexpr int threads = 1;
  int lanes;
  int lane_limit;  ///< The longest segment that is never cut into parts.
};

template <class Input, class Reducer, class Output, class Offsets>
struct CpuReduceSegments {
  HIPJIT_KERNEL(CpuReduceSegmentsConfig, "cpu/reduce.hpp");

  const Input& input;
  const Reducer& reducer;
  const Output& output;
  const Offsets& offsets;
  SegmentLine line;
};

template <class Reducer, class Output>
struct CpuJoinSegments {
  HIPJIT_KERNEL(CoreConfig, "cpu/reduce.hpp");

  const Reducer& reducer;
  const Output& output;
  SegmentLine line;
};

}  // namespace hipjit::kernels

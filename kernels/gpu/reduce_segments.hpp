// Reduces segments of any lengths with an even load.
//
// The segments are laid along a line on which each costs Config::segment_cost, and each item 1.
// Every wave takes one stretch of that line, and the segments that start in it. A lane reduces a
// short segment alone; the wave shares a longer one. If that runs past the stretch, later waves
// each reduce their part, and a second kernel joins the parts.
#pragma once

#include <hipjit/kernels/operands/iterators.hpp>
#include <hipjit/kernels/platform/memory.hpp>
#include <hipjit/kernels/wave/reduce.hpp>

namespace hipjit::kernels {

template <class Config, class Offsets>
struct SegmentLine {
  Offsets offsets;
  Index segments;
  Index items;

  /// Clamped, so that bad offsets give wrong sums but touch no other memory.
  HIPJIT_INLINE Index offset(Index segment) const {
    return greater_of<Index>(
        0, lesser(static_cast<Index>(offsets.load(lesser(segment, segments))), items));
  }
  /// Where on the line the segment's item with that index lies.
  static HIPJIT_INLINE Index place(Index segment, Index item) {
    return segment * Config::segment_cost + item;
  }

  /// The first segment that starts at or after `at`, found by the whole wave.
  HIPJIT_INLINE Index first_from(Index at) const {
    constexpr int ways = wave_size == 1 ? 2 : wave_size;
    Index low = 0;
    Index high = segments;
    while (low < high) {
      const Index step = divide_up(high - low, ways);
      const Index probe = low + (lane_id() + 1) * step - 1;
      const int passed = count_ones(ballot(probe < high && place(probe, offset(probe)) < at));
      low += passed * step;
      if (passed < wave_size) high = lesser(high, low + step - 1);
    }
    return low;
  }
};

/// The segment that a stretch began but did not finish, or -1, and the stretch that does.
using Unfinished = pair<Index, Index>;

template <class Config>
using SegmentSweep = Sweep<wave_size, Config::run, Config::runs, Config::is_commutative != 0>;

/// A piece too short for a step of wide loads is better served by single coalesced ones.
template <class Config, class Input, class Reducer>
HIPJIT_INLINE auto sweep_piece(const Input& input, const Reducer& reducer, Index origin,
                               Index first, Index last) {
  if constexpr (Config::run > 1 && wave_size > 1) {
    using Single = Sweep<wave_size, 1, Config::single_runs, Config::is_commutative != 0>;
    if (last - first <= Single::step) return sweep<Single>(input, reducer, origin, first, last);
  }
  return sweep<SegmentSweep<Config>>(input, reducer, origin, first, last);
}

/// parts[2 * i] is stretch i's part of an earlier segment; parts[2 * i + 1] of its unfinished one.
template <class Config, class Input, class Reducer, class Output, class Offsets>
HIPJIT_INLINE void reduce_segments(const Input& input, const Reducer& reducer, const Output& output,
                                   const Offsets& offsets, Index segments, Index items,
                                   Index stretch_length, Index stretches, void* memory,
                                   const Pointer<Unfinished>& unfinished) {
  let_next_kernel_start();
  const Index stretch = block_id() * (Config::threads / wave_size) + wave_id();
  if (stretch >= stretches) return;
  const auto parts = make_pointer(static_cast<typename Reducer::Value*>(memory));
  const SegmentLine<Config, Offsets> line{offsets, segments, items};
  const Index start = stretch * stretch_length;
  const Index stop = start + stretch_length;
  if (stretches > 1 && lane_id() == 0) unfinished.store(stretch, Unfinished{-1, 0});

  // The segment before the first may reach into this stretch.
  for (Index batch = greater_of<Index>(line.first_from(start) - 1, 0); batch < segments;
       batch += wave_size) {
    const Index segment = batch + lane_id();
    const Index origin = line.offset(segment);
    const Index length = line.offset(segment + 1) - origin;
    const Index place = line.place(segment, origin);
    const bool has_begun = segment < segments && place < stop;
    const bool is_long = length > Config::lane_limit;
    if (has_begun && !is_long && place >= start) {
      using Alone = Sweep<1, wave_size == 1 ? Config::run : 1, 1, Config::is_commutative != 0>;
      output.store(segment, length > 0 ? reducer.finish(
                                             sweep_thread<Alone>(input, reducer, origin, 0, length))
                                       : reducer.empty());
    }

    for (LaneMask pending = ballot(has_begun && is_long && place + length > start); pending != 0;
         pending &= pending - 1) {
      const int owner = lowest_bit(pending);
      const Index its_origin = shuffle(origin, owner);
      const Index its_length = shuffle(length, owner);
      const Index its_place = line.place(batch + owner, its_origin);
      const Index first = greater_of<Index>(start - its_place, 0);
      const Index last = lesser(stop - its_place, its_length);
      const auto total = sweep_piece<Config>(input, reducer, its_origin, first, last);
      if (lane_id() != 0) continue;
      if (first > 0) {
        parts.store(2 * stretch, total);
      } else if (last < its_length) {
        parts.store(2 * stretch + 1, total);
        unfinished.store(stretch,
                         Unfinished{batch + owner, (its_place + its_length - 1) / stretch_length});
      } else {
        output.store(batch + owner, reducer.finish(total));
      }
    }
    if (ballot(!has_begun) != 0) break;
  }
}

/// An unfinished segment's parts: item 0 is the odd one of its own stretch, the others are even.
template <class T>
struct PartsOfSegment : Computed<PartsOfSegment<T>, T> {
  Pointer<T> parts;
  Index stretch;

  HIPJIT_INLINE T at(Index index) const {
    return parts.load(2 * (stretch + index) + (index == 0 ? 1 : 0));
  }
};

template <class Config, class Reducer, class Output>
HIPJIT_INLINE void join_segments(const Reducer& reducer, const Output& output, Index stretches,
                                 void* memory, const Pointer<Unfinished>& unfinished) {
  await_earlier_kernel();
  const Index stretch = block_id() * (Config::threads / wave_size) + wave_id();
  if (stretch >= stretches) return;
  const auto parts = make_pointer(static_cast<typename Reducer::Value*>(memory));
  const auto [segment, last_stretch] = unfinished.load(stretch);
  if (segment < 0) return;
  const PartsOfSegment<typename Reducer::Value> its_parts{{}, parts, stretch};
  const auto total = sweep<SegmentSweep<Config>>(its_parts, OfPartials<Reducer>{reducer}, 0, 0,
                                                 last_stretch - stretch + 1);
  if (lane_id() == 0) output.store(segment, reducer.finish(total));
}

}  // namespace hipjit::kernels

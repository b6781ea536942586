// Reduces segments of any lengths on a GPU. A lane reduces a short segment alone, and the wave
// shares a longer one.
#pragma once

#include <hipjit/kernels/thread/reduce.hpp>
#include <hipjit/kernels/wave/reduce.hpp>

namespace hipjit::kernels {

/// The first segment that starts at or after `at` on the line, found by the whole wave.
template <class Offsets>
HIPJIT_INLINE Index first_segment_from(const SegmentLine& line, const Offsets& offsets, Index at) {
  Index low = 0;
  Index high = line.segments;
  while (low < high) {
    const Index step = divide_up(high - low, wave_size);
    const Index probe = low + (lane_id() + 1) * step - 1;
    const int passed = count_ones(
        ballot(probe < high && line.position(probe, offset_of(line, offsets, probe)) < at));
    low += passed * step;
    if (passed < wave_size) high = lesser(high, low + step - 1);
  }
  return low;
}

/// A part too short for a step of wide loads is better served by single coalesced ones.
template <const ReduceSegmentsConfig& config, class Input, class Reducer>
HIPJIT_INLINE auto sweep_part(const Input& input, const Reducer& reducer, Index origin, Index first,
                              Index last) {
  if constexpr (config.run > 1) {
    using Single = Sweep<wave_size, 1, config.single_runs, config.is_commutative>;
    if (last - first <= Single::step)
      return sweep_wave<Single>(input, reducer, origin, first, last);
  }
  using Wide = Sweep<wave_size, config.run, config.runs, config.is_commutative>;
  return sweep_wave<Wide>(input, reducer, origin, first, last);
}

template <class Input, class Reducer, class Output, class Offsets>
template <const ReduceSegmentsConfig& config>
HIPJIT_INLINE void ReduceSegments<Input, Reducer, Output, Offsets>::execute() const {
  let_next_kernel_start();
  const Index stretch = block_id() * waves_in<config.threads> + wave_id();
  if (stretch >= line.stretches) return;
  const Index start = stretch * line.stretch_length;
  const Index stop = start + line.stretch_length;
  if (line.stretches > 1 && lane_id() == 0) line.unfinished[stretch] = {-1, 0};

  // The segment before the first may reach into this stretch.
  for (Index batch = greater_of<Index>(first_segment_from(line, offsets, start) - 1, 0);
       batch < line.segments; batch += wave_size) {
    const Index segment = batch + lane_id();
    const Index origin = offset_of(line, offsets, segment);
    const Index length = offset_of(line, offsets, segment + 1) - origin;
    const Index position = line.position(segment, origin);
    const bool has_begun = segment < line.segments && position < stop;
    const bool is_long = length > config.lane_limit;
    if (has_begun && !is_long && position >= start) {
      output.store(segment, length > 0
                                ? reducer.finish(sweep_thread<1>(input, reducer, origin, 0, length))
                                : reducer.empty());
    }

    for (LaneMask pending = ballot(has_begun && is_long && position + length > start); pending != 0;
         pending &= pending - 1) {
      const int owner = lowest_bit(pending);
      const Index its_origin = broadcast(origin, owner);
      const SegmentPart part(line, stretch, batch + owner, its_origin, broadcast(length, owner));
      const auto total = sweep_part<config>(input, reducer, its_origin, part.first, part.last);
      if (lane_id() == 0) part.deliver(total, line, reducer, output);
    }
    if (ballot(!has_begun) != 0) break;
  }
}

template <class Reducer, class Output>
template <const ReduceSegmentsConfig& config>
HIPJIT_INLINE void JoinSegments<Reducer, Output>::execute() const {
  await_earlier_kernel();
  const Index stretch = block_id() * waves_in<config.threads> + wave_id();
  if (stretch >= line.stretches) return;
  const auto [segment, last_stretch] = line.unfinished[stretch];
  if (segment < 0) return;
  const PartsOfSegment<typename Reducer::Value> parts{{}, line.parts, stretch};
  using Single = Sweep<wave_size, 1, config.single_runs, config.is_commutative>;
  const auto total =
      sweep_wave<Single>(parts, OfPartials<Reducer>{reducer}, 0, 0, last_stretch - stretch + 1);
  if (lane_id() == 0) output.store(segment, reducer.finish(total));
}

}  // namespace hipjit::kernels

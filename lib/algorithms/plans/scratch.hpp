// The scratch memory that GPU and CPU kernels of the same kind lay out alike.
#pragma once

#include <hipjit/kernels/interface/reduce.hpp>
#include <hipjit/kernels/interface/tiling.hpp>

#include "algorithms/plans/ranges.hpp"

namespace hipjit {

/// Up to here a kernel zeroes its own mailboxes, which saves a launch; beyond, a memset is faster.
inline constexpr std::int64_t k_most_cells_to_reset = 4096;

/// Zeroed counters, followed by so many cells of mailboxes. Null if there are none.
kernels::TileCounters* take_mailboxes(Call& call, std::int64_t cells);

/// The same with one mailbox for each tile, unless there is only one tile.
kernels::TileCounters* take_relay(Call& call, std::int64_t tiles, const Type& value);

/// Cuts each row into pieces of that length.
kernels::LongRows cut_rows(Call& call, const Ranges& rows, std::int64_t piece_length,
                           const Type& accumulator);

/// The length of the line along which the segments lie.
inline std::int64_t line_length(const Ranges& segments) {
  return kernels::SegmentLine::position(segments.count, segments.items);
}

/// Cuts that line into stretches of that length.
kernels::SegmentLine cut_line(Call& call, const Ranges& segments, std::int64_t stretch_length,
                              const Type& accumulator);

}  // namespace hipjit

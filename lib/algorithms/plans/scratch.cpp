#include "algorithms/plans/scratch.hpp"

namespace hipjit {

kernels::TileCounters* take_mailboxes(Call& call, std::int64_t cells) {
  if (cells == 0) return nullptr;
  const std::size_t bytes = sizeof(kernels::TileCounters) + cells * sizeof(std::uint64_t);
  if (cells <= k_most_cells_to_reset) return call.zeroed<kernels::TileCounters>(bytes);
  auto* const counters = call.scratch<kernels::TileCounters>(bytes);
  call.zero(counters, bytes);
  return counters;
}

kernels::TileCounters* take_relay(Call& call, std::int64_t tiles, const Type& value) {
  return take_mailboxes(call, tiles > 1 ? tiles * kernels::cells_in_mailbox(value.size) : 0);
}

kernels::LongRows cut_rows(Call& call, const Ranges& rows, std::int64_t piece_length,
                           const Type& accumulator) {
  const std::int64_t pieces = divide_up(rows.row_length, piece_length);
  const std::int64_t cut = pieces > 1 ? rows.count : 0;
  return {.length = rows.row_length,
          .pieces = static_cast<unsigned>(pieces),
          .piece_length = piece_length,
          .partials = call.buffer(accumulator, cut * pieces).contiguous(),
          .arrivals = call.zeroed<unsigned>(cut * sizeof(unsigned))};
}

kernels::SegmentLine cut_line(Call& call, const Ranges& segments, std::int64_t stretch_length,
                              const Type& accumulator) {
  const std::int64_t stretches = divide_up(line_length(segments), stretch_length);
  const std::int64_t joined = stretches > 1 ? stretches : 0;
  return {.segments = segments.count,
          .items = segments.items,
          .stretch_length = stretch_length,
          .stretches = stretches,
          .parts = call.buffer(accumulator, 2 * joined).contiguous(),
          .unfinished = call.scratch<kernels::Unfinished>(joined * sizeof(kernels::Unfinished))};
}

}  // namespace hipjit

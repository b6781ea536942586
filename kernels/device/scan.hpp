// The single-pass scan: flat, per row, per segment and by key. Each item is read and written once.
#pragma once

#include <hipjit/kernels/block/look_back.hpp>
#include <hipjit/kernels/block/tile_scan.hpp>

namespace hipjit::kernels {

/// Blocks start in about the order of their tickets. So whichever block gets this tile, or one a
/// little ahead, finds it on its way to the cache.
template <class Config, class Input>
HIPJIT_INLINE void prefetch_tile(const Input& input, Index count, int tile_length) {
  if constexpr (is_pointer<Input> && Config::prefetch > 0) {
    constexpr int line = greater_of<int>(128 / sizeof(typename Input::Value), 1);
    const Index base = (block_id() + Config::prefetch - 1) * tile_length;
#pragma unroll
    for (int at = 0; at < Config::threads * Config::run * Config::runs;
         at += Config::threads * line) {
      const int offset = at + thread_id() * line;
      if (offset < tile_length && base + offset < count)
        prefetch_line(input.address + base + offset);
    }
  }
}

/// `memory` is null if every tile starts with a head. If `cells_to_reset` is not 0, the last tile
/// to leave zeroes so many cells of mailboxes.
template <class Config, class Input, class Reducer, class Heads, class Output>
HIPJIT_INLINE void scan(const Input& input, const Reducer& fold, const Heads& heads,
                        const Output& output, Index count, int tile_length, void* memory,
                        int cells_to_reset) {
  constexpr int waves = Config::threads / wave_size;
  using Part = WaveScan<Config::run, Config::runs, typename Input::Value, Reducer,
                        !meta::same<Heads, SingleHead>>;
  using Total = typename Part::Total;
  __shared__ unsigned ticket;
  __shared__ Uninitialized<meta::If<waves == 1, char, Total>, waves> wave_totals;
  __shared__ LookBack<Total, waves> look_back;
  const JoinCarries<Reducer> join{fold};
  auto* const counters = static_cast<ScanCounters*>(memory);
  const auto tiles = static_cast<unsigned>(block_count());

  auto tile = static_cast<unsigned>(block_id());
  if (counters) {
    prefetch_tile<Config>(input, count, tile_length);
    if (thread_id() == 0) ticket = arrive(&counters->tickets, tiles);
    block_barrier();
    tile = ticket;
  }
  const Index base = Index{tile} * tile_length;
  const auto share = wave_striped_share<Config::run, Config::run * Config::runs>(
      base, static_cast<int>(lesser<Index>(count - base, tile_length)));
  Part part;
  input.load(share, part.items);
  heads.mark(share, part.heads);
  Total total = part.up(fold);
  part.pack();

  Total prefix = total;
  bool has_prefix = wave_id() > 0;
  if constexpr (waves > 1) {
    if (lane_id() == 0) wave_totals[wave_id()] = total;
    block_barrier();
    const Total scanned = wave_inclusive_scan<waves>(wave_totals[lane_id() % waves], join);
    prefix = shuffle(scanned, greater_of(wave_id() - 1, 0));
    total = shuffle(scanned, waves - 1);
  }
  unsigned departed = 0;
  if (counters) {
    look_back.gather(counters->mailboxes<Total>(), tile, tiles, total, join);
    block_barrier();
    if (cells_to_reset != 0 && thread_id() == 0) departed = arrive(&counters->departures, tiles);
    look_back.prepend_to(prefix, has_prefix, join);
  }
  part.template down<static_cast<Emit>(Config::emit)>(fold, prefix, has_prefix, share, output);
  if (cells_to_reset != 0 && wave_id() == 0 && ballot(departed == tiles - 1) != 0)
    counters->reset(cells_to_reset);
}

}  // namespace hipjit::kernels

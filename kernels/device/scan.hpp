// The single-pass scan: flat, per row, per segment and by key. Each item is read and written once.
#pragma once

#include <hipjit/kernels/block/look_back.hpp>
#include <hipjit/kernels/block/tile_scan.hpp>

namespace hipjit::kernels {

/// Rows of `length` items, each cut into `tiles` tiles with a look-back of its own. A flat range is
/// one row, and so are rows short enough that their tiles hold whole ones.
struct Tiling {
  Index length;
  unsigned tiles;
  int tile_length;

  HIPJIT_INLINE unsigned row(unsigned tile) const { return tile / tiles; }
  HIPJIT_INLINE unsigned place(unsigned tile) const { return tile % tiles; }
  HIPJIT_INLINE Index base(unsigned tile) const {
    return row(tile) * length + Index{place(tile)} * tile_length;
  }
  HIPJIT_INLINE int count(unsigned tile) const {
    return static_cast<int>(lesser<Index>(length - Index{place(tile)} * tile_length, tile_length));
  }
};

HIPJIT_INLINE Tiling make_tiling(Index length, unsigned tiles, int tile_length) {
  return {length, tiles, tile_length};
}

/// A tile waits some microseconds for its prefix, so a scan's speed depends on how much data can
/// wait on the chip at once. A tile's last batch waits in registers, and the others here.
template <class Config, class Part>
struct Stash {
  static constexpr int chunks = divide_up(sizeof(Part), 16);
  static_assert(Config::stash_bytes == 0 || 16 * chunks <= Config::stash_bytes);

  static HIPJIT_INLINE Access<16>& chunk(int batch, int index) {
    extern __shared__ Access<16> scan_stash[];
    return scan_stash[(batch * chunks + index) * Config::threads + thread_id()];
  }
  static HIPJIT_INLINE void put(int batch, const Part& part) {
    Access<16> words[chunks] = {};
    copy_bytes(words, &part, sizeof(Part));
#pragma unroll
    for (int i = 0; i < chunks; ++i) chunk(batch, i).assign(words[i]);
  }
  static HIPJIT_INLINE void take(int batch, Part& part) {
    Access<16> words[chunks];
#pragma unroll
    for (int i = 0; i < chunks; ++i) words[i].assign(chunk(batch, i));
    copy_bytes(&part, words, sizeof(Part));
  }
};

/// `memory` is null if every tile starts with a head. If `cells_to_reset` is not 0, the last tile
/// to leave zeroes so many cells of mailboxes.
template <class Config, class Input, class Reducer, class Heads, class Output>
HIPJIT_INLINE void scan(const Input& input, const Reducer& fold, const Heads& heads,
                        const Output& output, const Tiling& tiling, int tile_batches, void* memory,
                        int cells_to_reset) {
  constexpr int waves = Config::threads / wave_size;
  constexpr int items = Config::run * Config::runs;
  constexpr bool stashes = Config::stash_bytes > 0;
  using Loaded = typename Input::Value;
  using Item = meta::If<sizeof(Loaded) <= Config::item_bytes, Loaded, typename Reducer::Value>;
  using Part = WaveScan<Config::run, Config::runs, Item, Reducer, !meta::same<Heads, SingleHead>>;
  using Total = typename Part::Total;
  __shared__ unsigned ticket;
  __shared__ Uninitialized<meta::If<waves == 1, char, Total>, waves> wave_totals;
  __shared__ LookBack<Total, waves, Config::backoff> look_back;
  const JoinCarries<Reducer> join{fold};
  auto* const counters = static_cast<ScanCounters*>(memory);
  const auto tiles = static_cast<unsigned>(block_count());
  const int batches = stashes ? tile_batches : 1;

  auto tile = static_cast<unsigned>(block_id());
  if (Config::prefetch != 0 && (counters || batches > 1)) {
    // Blocks start in about the order of their tickets, so whichever gets this tile needs it soon.
    prefetch_from(input, tiling.base(tile), tiling.count(tile), Config::threads);
    prefetch_from(heads, tiling.base(tile), tiling.count(tile), Config::threads);
  }
  if (counters) {
    if (thread_id() == 0) ticket = arrive(&counters->tickets, tiles);
    block_barrier();
    tile = ticket;
  }

  // Each wave takes consecutive items, and within it consecutive lanes take consecutive runs.
  Share<Config::run> share{tiling.base(tile),
                           wave_id() * batches * wave_size * items + lane_id() * Config::run,
                           wave_size * Config::run, tiling.count(tile)};
  Part part;
  Total total{};
#pragma unroll 1
  for (int batch = 0;; share.first += wave_size * items) {
    Loaded loaded[items];
    unsigned masks[Config::runs];
    input.load(share, loaded);
    heads.mark(share, masks);
    if (share.first == 0 && tiling.place(tile) == 0) masks[0] |= 1;
    part.up(fold, loaded, masks, batch == 0, total);
    if (batch == batches - 1) break;
    if constexpr (stashes) Stash<Config, Part>::put(batch++, part);
  }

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
    const Index nodes_before = Index{tiling.row(tile)} * (tiling.tiles + tiling.tiles / 31);
    look_back.gather(counters->mailboxes<typename Reducer::Value>() + nodes_before,
                     tiling.place(tile), tiling.tiles, total, join);
    block_barrier();
    if (cells_to_reset != 0 && thread_id() == 0) departed = arrive(&counters->departures, tiles);
    look_back.prepend_to(prefix, has_prefix, join);
  }

#pragma unroll 1
  for (int batch = batches - 1;; share.first -= wave_size * items) {
    part.template down<static_cast<Emit>(Config::emit)>(fold, prefix.value, has_prefix, batch == 0,
                                                        share, output);
    if (batch == 0) break;
    if constexpr (stashes) Stash<Config, Part>::take(--batch, part);
  }
  if (cells_to_reset != 0 && wave_id() == 0 && ballot(departed == tiles - 1) != 0)
    counters->reset(cells_to_reset);
}

}  // namespace hipjit::kernels

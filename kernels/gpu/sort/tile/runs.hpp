// A sort in two launches, for a range that is too long for one block but leaves the chip idle.
//
// Blocks sort runs into the scratch memory. Then every item searches all the other runs for its
// rank: far more comparisons than a merge takes, but all at once.
#pragma once

#include <hipjit/kernels/gpu/sort/tile/tile_sort.hpp>
#include <hipjit/kernels/platform/memory.hpp>

namespace hipjit::kernels::sort {

/// `claims` gets a clear bit for each item.
template <class Config, class Data>
HIPJIT_INLINE void sort_runs(const Data& data, int count, unsigned* claims) {
  let_next_kernel_start();
  constexpr int run = Config::threads * Config::items;
  auto& sorter = dynamic_shared<TileSort<Config, Data>, Config::shared_bytes>();
  const int begin = static_cast<int>(block_id()) * run;
  const Tile tile = {begin, lesser(run, count - begin), Place::input, Place::scratch, 0};
  if (thread_id() * 32 < tile.count) claims[begin / 32 + thread_id()] = 0;
  sorter.sort(data, tile, OneSegment{tile.count});
}

/// This wave's share of counting, in the runs from `first` up to `last`, the items for which
/// `goes_before` holds. It searches a few runs at once, since each step waits for a load.
template <class Config, class Keys, class GoesBefore>
HIPJIT_INLINE int count_before(const Keys& keys, int count, int first, int last,
                               const GoesBefore& goes_before) {
  constexpr int run = Config::run;
  constexpr int waves = Config::threads / wave_size;
  constexpr int batch = sizeof(typename Keys::Value) <= 16 ? 3 : 1;
  int total = 0;
#pragma unroll 1
  for (int own = first + wave_id() * batch; own < last; own += waves * batch) {
    // Each search is for the last item that goes before, and takes the run as padded with its end.
    unsigned found[batch];
    unsigned ends[batch];
#pragma unroll
    for (int i = 0; i < batch; ++i) {
      found[i] = lesser(own + i, last - 1) * run - 1;
      ends[i] = lesser<unsigned>(found[i] + run, count - 1);
    }
#pragma unroll 1
    for (unsigned step = 1U << (bits_for(run + 1) - 1); step > 0; step /= 2) {
#pragma unroll
      for (int i = 0; i < batch; ++i) {
        const unsigned probe = lesser(found[i] + step, ends[i]);
        found[i] = goes_before(keys.load(probe)) ? probe : found[i];
      }
    }
#pragma unroll
    for (int i = 0; i < batch; ++i)
      total += own + i < last ? static_cast<int>(found[i] + 1) - (own + i) * run : 0;
  }
  return total;
}

/// Takes `rank`, or if an inconsistent comparator gave that to another item, any that is free.
HIPJIT_INLINE int claim(unsigned* claims, int count, int rank) {
  for (;;) {
    const unsigned bit = 1U << (rank % 32);
    const unsigned before = atomicOr(&claims[rank / 32], bit);
    if ((before & bit) == 0) return rank;
    rank = rank / 32 * 32 + (before == ~0U ? 32 : lowest_bit(~before));
    if (rank >= count) rank = 0;
  }
}

/// A block takes one item for each lane of a wave, and its waves share the runs.
template <class Config, class Data>
HIPJIT_INLINE void merge_runs(const Data& data, int count, unsigned* claims) {
  await_earlier_kernel();
  constexpr int waves = Config::threads / wave_size;
  __shared__ int partial_ranks[waves][wave_size];
  const int own = static_cast<int>(block_id()) * wave_size + lane_id();
  const int index = lesser(own, count - 1);
  const auto key = data.keys.scratch.load(index);

  // Of equal items, those of earlier runs go first. Runs hold whole waves.
  const int run = index / Config::run;
  int rank = count_before<Config>(data.keys.scratch, count, 0, run,
                                  [&](const auto& other) { return !data.order(key, other); });
  rank += count_before<Config>(data.keys.scratch, count, run + 1, divide_up(count, Config::run),
                               [&](const auto& other) { return data.order(other, key); });
  partial_ranks[wave_id()][lane_id()] = rank;
  block_barrier();
  if (wave_id() != 0 || own >= count) return;

  rank = index % Config::run;
#pragma unroll
  for (int wave = 0; wave < waves; ++wave) rank += partial_ranks[wave][lane_id()];
  if constexpr (!Data::Order::is_built_in || !Data::Order::has_prefix)
    rank = claim(claims, count, rank);
  data.move(Place::scratch, index, Place::output, rank);
}

}  // namespace hipjit::kernels::sort

// A sort in two launches, for a range that is too long for one block but leaves the chip idle.
//
// Blocks sort runs into the scratch memory. Then every item searches all the other runs for its
// rank: far more comparisons than a merge takes, but all at once.
#pragma once

#include <hipjit/kernels/gpu/sort/tile/tile_sort.hpp>

namespace hipjit::kernels::sort {

template <class Data>
template <const TileConfig& config>
HIPJIT_INLINE void SortRuns<Data>::execute() const {
  let_next_kernel_start();
  constexpr int run = config.threads * config.items;
  auto& sorter =
      dynamic_shared<TileSort<config.threads, config.items, Data>, config.shared_bytes()>();
  const int begin = static_cast<int>(block_id()) * run;
  const Tile tile = {begin, lesser(run, count - begin), Buffer::input, Buffer::scratch, 0};
  if (thread_id() * 32 < tile.count) taken_ranks[begin / 32 + thread_id()] = 0;
  sorter.sort(data, tile, OneSegment{tile.count});
}

/// This wave's part of counting, in the runs from `first` up to `last`, the items for which
/// `goes_before` holds. It searches a few runs at once, since each step waits for a load.
template <const MergeRunsConfig& config, class Keys, class GoesBefore>
HIPJIT_INLINE int count_before(const Keys& keys, int count, int first, int last,
                               const GoesBefore& goes_before) {
  constexpr int run = config.run_length;
  constexpr int waves = config.threads / wave_size;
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
HIPJIT_INLINE int take_rank(unsigned* taken_ranks, int count, int rank) {
  for (;;) {
    const unsigned bit = 1U << (rank % 32);
    const unsigned before = atomicOr(&taken_ranks[rank / 32], bit);
    if ((before & bit) == 0) return rank;
    rank = rank / 32 * 32 + (before == ~0U ? 32 : lowest_bit(~before));
    if (rank >= count) rank = 0;
  }
}

/// The block's waves divide the runs among them.
template <class Data>
template <const MergeRunsConfig& config>
HIPJIT_INLINE void MergeRuns<Data>::execute() const {
  await_earlier_kernel();
  constexpr int waves = config.threads / wave_size;
  __shared__ int partial_ranks[waves][wave_size];
  const int own = static_cast<int>(block_id()) * wave_size + lane_id();
  const int index = lesser(own, count - 1);
  const auto key = data.keys.scratch.load(index);

  // Of equal items, those of earlier runs go first. Runs hold whole waves.
  const int run = index / config.run_length;
  int rank = count_before<config>(data.keys.scratch, count, 0, run,
                                  [&](const auto& other) { return !data.order(key, other); });
  rank +=
      count_before<config>(data.keys.scratch, count, run + 1, divide_up(count, config.run_length),
                           [&](const auto& other) { return data.order(other, key); });
  partial_ranks[wave_id()][lane_id()] = rank;
  block_barrier();
  if (wave_id() != 0 || own >= count) return;

  rank = index % config.run_length;
#pragma unroll
  for (int wave = 0; wave < waves; ++wave) rank += partial_ranks[wave][lane_id()];
  if constexpr (!Data::Order::is_built_in || !Data::Order::has_prefix)
    rank = take_rank(taken_ranks, count, rank);
  data.move(Buffer::scratch, index, Buffer::output, rank);
}

}  // namespace hipjit::kernels::sort

// A sort in two launches, for a range that is too long for one block but leaves the chip idle.
//
// Blocks sort runs into the scratch memory. Then every item searches all the other runs for its
// rank: far more comparisons than a merge takes, but all at once.
#pragma once

#include <hipjit/kernels/sort/tile_sort.hpp>

namespace hipjit::kernels::sort {

/// `claims` gets a clear bit for each item.
template <class Config, class Data>
HIPJIT_INLINE void sort_runs(const Data& data, int count, unsigned* claims) {
  constexpr int run = Config::threads * Config::items;
  auto& sorter = dynamic_shared<TileSort<Config, Data>, Config::shared_bytes>();
  const int begin = static_cast<int>(block_id()) * run;
  const Tile tile = {begin, lesser(run, count - begin), Place::input, Place::scratch, 0};
  if (thread_id() * 32 < tile.count) claims[begin / 32 + thread_id()] = 0;
  sorter.sort(data, tile, OneSegment{tile.count});
}

/// How many items of `batch` runs, from `first` on, go before the item at `index`.
template <int run, int batch, class Data>
HIPJIT_INLINE int count_before(const Data& data, int count, int index,
                               const typename Data::Key& key, int first) {
  int found[batch];
  int ends[batch];
#pragma unroll
  for (int i = 0; i < batch; ++i) {
    found[i] = (first + i) * run;
    ends[i] = first + i == index / run ? 0 : lesser(found[i] + run, count);
  }
#pragma unroll 1
  for (int step = 1 << (bits_for(run + 1) - 1); step > 0; step /= 2) {
#pragma unroll
    for (int i = 0; i < batch; ++i) {
      const bool exists = found[i] + step <= ends[i];
      const auto other =
          data.keys.scratch.load(static_cast<unsigned>(exists ? found[i] + step - 1 : index));
      // Of equal items, those of earlier runs go first.
      const bool is_earlier = found[i] < index;
      const bool goes_before =
          data.order(chosen(is_earlier, key, other), chosen(is_earlier, other, key)) != is_earlier;
      found[i] += exists & goes_before ? step : 0;
    }
  }
  int total = 0;
#pragma unroll
  for (int i = 0; i < batch; ++i) total += found[i] - (first + i) * run;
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
  constexpr int waves = Config::threads / wave_size;
  constexpr int batch = sizeof(typename Data::Key) <= 8    ? 6
                        : sizeof(typename Data::Key) <= 16 ? 3
                                                           : 1;
  __shared__ int partial_ranks[waves][wave_size];
  const int own = static_cast<int>(block_id()) * wave_size + lane_id();
  const int index = lesser(own, count - 1);
  const auto key = data.keys.scratch.load(index);

  int rank = 0;
#pragma unroll 1
  for (int first = wave_id() * batch; first * Config::run < count; first += waves * batch) {
    rank += count_before<Config::run, batch>(data, count, index, key, first);
  }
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

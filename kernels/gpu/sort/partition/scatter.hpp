// The third kernel of a level: orders each tile by bucket on chip, and writes it to its offsets.
#pragma once

#include <hipjit/kernels/gpu/sort/partition/buckets.hpp>
#include <hipjit/kernels/platform/memory.hpp>

namespace hipjit::kernels::sort {

/// Odd-even transposition, for as many steps as the lanes of a wave can be out of order.
template <int threads>
HIPJIT_INLINE void restore_order(unsigned* tags, int count) {
#pragma unroll 1
  for (int step = 0; step < wave_size; ++step) {
#pragma unroll 1
    for (int i = 2 * thread_id() + step % 2; i + 1 < count; i += 2 * threads) {
      const unsigned first = tags[i];
      const unsigned second = tags[i + 1];
      tags[i] = lesser(first, second);
      tags[i + 1] = greater_of(first, second);
    }
    block_barrier();
  }
}

/// Lives in shared memory.
template <class Config, class Data>
struct Scatterer {
  using Key = typename Data::Key;
  using Value = typename Data::Value;
  using Offset = typename Config::Offset;

  static constexpr int threads = Config::threads;
  static constexpr int items = Config::items;
  using Slots = WaveSlots<items>;
  static constexpr int waves = threads / wave_size;
  static constexpr int max_buckets = Config::max_buckets;
  static_assert(max_buckets <= threads && Config::tile == threads * items);

  Staged<Key, Config::tile> keys;
  Staged<Value, Config::tile> values;
  union alignas(16) {
    /// How many items of a bucket a wave holds; then where in the tile the first of them goes.
    unsigned counts[waves][max_buckets];
    /// For each place in the ordered tile, the item's bucket in the upper half and its origin in
    /// the lower. They rise if the order is stable.
    unsigned tags[Config::tile];
  };
  Offset shifts[max_buckets];  ///< From a place in the ordered tile to one in the partition.
  Classifier<Data, max_buckets> classifier;
  PrefixSum<unsigned, threads> sum;
  int kept;
  bool is_inconsistent;

  /// `later` is a tile to prefetch, or null.
  HIPJIT_INLINE void scatter_tile(const Data& data, const Level& level, unsigned index,
                                  const CountedTile* later) {
    const CountedTile tile = level.tiles[index];
    const int count = tile.count;
    if (!Data::needs_stability && level.partitions[tile.partition].kept_buckets == 0) return;
    Key own_keys[items];
    data.keys.template load<wave_size>(level.source(), 0, tile.begin, Slots::position(0), count,
                                       own_keys);

    const Partition& partition = level.partitions[tile.partition];
    Value own_values[items];
    if constexpr (Data::has_values) {
      data.values.template load<wave_size>(level.source(), partition.begin, tile.begin,
                                           Slots::position(0), count, own_values);
    }
    const OffsetTable<Config> table(level, partition);
    // Each of the first threads looks after one bucket.
    const bool has_bucket = thread_id() < table.buckets;
    pair<Offset, Offset> bounds = {0, 0};
    if (has_bucket)
      bounds = table.bounds(index - partition.first_tile, tile.place_in_chunk,
                            level.tiles_per_chunk, thread_id());
    const auto size = static_cast<unsigned>(bounds.second - bounds.first);
    if (later != nullptr && thread_id() == threads - 1)
      data.prefetch(level.source(), later->begin, later->count);
    classifier.template load<threads>(level, partition);
#pragma unroll 1
    for (int bucket = 4 * lane_id(); bucket < table.buckets; bucket += 4 * wave_size) {
      *reinterpret_cast<Access<16>*>(&counts[wave_id()][bucket]) = {};
    }
    if (thread_id() == 0) is_inconsistent = false;
    Slots::stage(own_keys, count, keys.data());
    if constexpr (Data::has_values) Slots::stage(own_values, count, values.data());

    const unsigned start = sum.before(size);
    int buckets[items];
    classifier.classify(data.order, partition, own_keys, buckets);
    unsigned ranks[items] = {};
    rank_in_wave(buckets, count, ranks);
    block_barrier();

    if (has_bucket) {
      shifts[thread_id()] = bounds.first - start;
      if (thread_id() + 1 == partition.kept_buckets) kept = static_cast<int>(start + size);
      if (place_waves(start) != start + size) is_inconsistent = true;
    }
    block_barrier();
#pragma unroll
    for (int i = 0; i < items; ++i) ranks[i] += counts[wave_id()][buckets[i]];
    block_barrier();
    if (is_inconsistent) {
      // The keys gave other buckets than when they were counted. Any items may fill those counts.
#pragma unroll 1
      for (unsigned i = start; i < start + size; ++i) tags[i] = (thread_id() << 16) + i;
    } else {
#pragma unroll
      for (int i = 0; i < items; ++i) {
        if (Slots::is_real(i, count)) tags[ranks[i]] = (buckets[i] << 16) + Slots::position(i);
      }
    }
    block_barrier();

    while (any_in_block(!store(data, level.target(), partition.begin)))
      restore_order<threads>(tags, kept);
  }

 private:
  HIPJIT_INLINE void rank_in_wave(const int (&buckets)[items], int count,
                                  unsigned (&ranks)[items]) {
    unsigned* const own_counts = counts[wave_id()];
    if (Slots::is_idle(count)) return;
    const auto first = static_cast<unsigned>(buckets[0]);
    if (count_ones(ballot(first == shuffle_word_xor(first, 1))) < wave_size / 2) {
      // Chips serve the lanes of one atomic addition in order, but none promises it: see store().
#pragma unroll
      for (int i = 0; i < items; ++i) {
        ranks[i] = atomicAdd(&own_counts[buckets[i]], Slots::is_real(i, count) ? 1U : 0U);
        wave_barrier();
      }
      return;
    }
    // Many lanes on one counter would wait for each other, so each group adds once.
#pragma unroll
    for (int i = 0; i < items; ++i) {
      const LaneMask alike = lanes_alike(Slots::is_real(i, count) ? buckets[i] : -1);
      const int before = count_ones(alike & lanes_below());
      const unsigned old = before == 0 && Slots::is_real(i, count)
                               ? atomicAdd(&own_counts[buckets[i]], count_ones(alike))
                               : 0;
      ranks[i] = shuffle_word(old, lowest_bit(alike)) + before;
    }
  }

  /// Returns where this thread's bucket ends.
  HIPJIT_INLINE unsigned place_waves(unsigned start) {
    unsigned sizes[waves];
#pragma unroll
    for (int wave = 0; wave < waves; ++wave) sizes[wave] = counts[wave][thread_id()];
#pragma unroll
    for (int wave = 0; wave < waves; ++wave) {
      counts[wave][thread_id()] = start;
      start += sizes[wave];
    }
    return start;
  }

  /// Returns false if what it wrote was not in a stable order.
  HIPJIT_INLINE bool store(const Data& data, Place place, Index partition_begin) {
    bool is_stable = true;
    const int count = kept;
    const auto move_of = [&](int i) {
      const unsigned tag = tags[i];
      return Move<Offset>{shifts[tag >> 16] + i, static_cast<int>(tag & 0xffff)};
    };
    const auto checked_move_of = [&](int i) {
      if (Data::needs_stability && tags[i] < tags[greater_of(i - 1, 0)]) is_stable = false;
      return move_of(i);
    };
    data.write(place, partition_begin, [&](const auto& key_target, const auto& value_target) {
      store_staged<threads>(key_target, keys.data(), count, checked_move_of);
      if constexpr (Data::has_values)
        store_staged<threads>(value_target, values.data(), count, move_of);
    });
    return is_stable;
  }
};

template <class Config, class Data>
HIPJIT_INLINE void scatter(const Data& data, const Level& level) {
  await_earlier_kernel();
  let_next_kernel_start();
  auto& scatterer = dynamic_shared<Scatterer<Config, Data>, Config::shared_bytes>();
  const auto tiles = static_cast<Index>(level.next.counters->levels[level.depth].tiles);
#pragma unroll 1
  for (Index tile = block_id(); tile < tiles; tile += block_count()) {
    const bool looks_ahead = level.lookahead != 0 && tile + level.lookahead < tiles;
    scatterer.scatter_tile(data, level, static_cast<unsigned>(tile),
                           looks_ahead ? level.tiles + tile + level.lookahead : nullptr);
  }
}

}  // namespace hipjit::kernels::sort

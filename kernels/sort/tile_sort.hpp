// Sorts the segments of one tile on chip: by counting if the order has prefixes and they are
// spread out or equal, and otherwise by merging.
#pragma once

#include <hipjit/kernels/sort/counting_sort.hpp>
#include <hipjit/kernels/sort/merge_sort.hpp>
#include <hipjit/kernels/sort/records.hpp>

namespace hipjit::kernels::sort {

struct Tile {
  Index begin;
  int count;
  Place source;
  Place target;
  Index origin;  ///< Where the segment begins, if there is only one.
};

/// Lives in shared memory. Put a block barrier between two uses.
template <class Config, class Data>
struct TileSort {
  using Key = typename Data::Key;
  using Value = typename Data::Value;
  using Order = typename Data::Order;
  using Prefix = typename Data::Prefix;

  static constexpr int threads = Config::threads;
  static constexpr int items = Config::items;
  static constexpr int capacity = threads * items;
  static_assert(capacity < 1 << 15);
  using TileBins = Bins<threads, items, Order>;
  using Slots = WaveSlots<items>;

  static constexpr bool counts = Order::has_prefix;
  static constexpr bool words_may_tie = counts && sizeof(Prefix) > 4;
  /// Then keys are staged only to be merged.
  static constexpr bool words_are_keys = counts && Order::hides_ties && sizeof(Prefix) == 4;
  /// Otherwise ranks are gathered first, for neighbouring threads to share each item.
  static constexpr bool stores_at_once = Data::has_one_word_items;
  /// Otherwise their origins are merged.
  static constexpr bool merges_keys = sizeof(Key) <= Config::merged_bytes;

  /// Bins up to this size are ranked without a look at whether they are in order.
  static constexpr unsigned k_small_bin = 24;
  /// Ranking in a bin out of order beats merging up to about this size.
  static constexpr int k_rankable_bin = sizeof(Key) > 8                       ? 255
                                        : Data::has_values || sizeof(Key) > 4 ? 160
                                                                              : 100;

  Staged<Key, capacity> keys;
  union {
    meta::If<counts, TileBins, None> bins;
    Staged<Value, capacity> values;
  };
  union {
    Staged<Entry, capacity, counts> entries;
    struct {
      Staged<unsigned short, capacity, Data::has_values || !merges_keys> origins;
      unsigned short starts[threads];
    } merging;
  };
  Staged<unsigned short, capacity, counts && !stores_at_once> ranked;
  unsigned disordered[counts ? capacity / 32 : 1];      ///< A bit for the start of each such bin.
  unsigned claimed[words_may_tie ? capacity / 32 : 1];  ///< The ranks that tied items took.
  PrefixRange<Prefix, threads> range;
  PrefixSum<unsigned, threads> sum;

  template <class Layout>
  HIPJIT_INLINE void sort(const Data& data, const Tile& tile, const Layout& layout) {
    Key own_keys[items];
    data.keys.template load<wave_size>(tile.source, 0, tile.begin, Slots::position(0), tile.count,
                                       own_keys);
    if constexpr (Data::has_values) {
      if (thread_id() == 0) data.values.prefetch(tile.source, tile.begin, tile.count);
    }
    if constexpr (!words_are_keys) Slots::stage(own_keys, tile.count, keys.data());

    Plan plan = Plan::merge;
    bool may_tie = false;
    if constexpr (counts) {
      typename TileBins::Share share = {};
      plan = count(data.order, own_keys, tile.count, layout, share, may_tie);
      if (plan == Plan::rank) bins.template fill<false>(share, tile.count, entries.data());
      if (plan == Plan::rank_disordered) {
        bins.recount(share, tile.count);
        bins.template fill<true>(share, tile.count, entries.data());
      }
      stage_values(data, tile, layout);
      block_barrier();
      if (plan == Plan::rank_disordered && !find_disordered(data.order, tile.count, may_tie))
        plan = Plan::merge;
      if (plan == Plan::rank || plan == Plan::rank_disordered) {
        const bool is_ranked = rank(data, tile, plan == Plan::rank, may_tie);
        if (is_ranked && stores_at_once) return;
        plan = is_ranked ? Plan::take_ranked : Plan::keep;
      }
      if constexpr (words_are_keys) restage_keys(data, tile);
    } else {
      stage_values(data, tile, layout);
      block_barrier();
    }
    if (plan == Plan::merge && !merge(data, tile, layout)) plan = Plan::keep;
    store(data, tile, plan);
  }

 private:
  enum class Plan {
    rank,             ///< Each entry is ranked in its bin.
    rank_disordered,  ///< Only in the bins that are out of order.
    take_ranked,
    merge,
    keep,  ///< The items stay in the order that they came in.
  };

  /// The values take the place of the bins, once every thread is done with those.
  template <class Layout>
  HIPJIT_INLINE void stage_values(const Data& data, const Tile& tile, const Layout& layout) {
    if constexpr (Data::counts_positions && Layout::is_packed) {
      // Several segments come straight from the input, and each counts from its own start.
      if constexpr (counts) block_barrier();
#pragma unroll 2
      for (int i = thread_id(); i < tile.count; i += threads)
        values[i] = static_cast<Value>(i - layout.around(i).begin);
    } else if constexpr (Data::has_values) {
      Value own[items];
      data.values.template load<wave_size>(tile.source, tile.origin, tile.begin, Slots::position(0),
                                           tile.count, own);
      if constexpr (counts) block_barrier();
      Slots::stage(own, tile.count, values.data());
    }
  }

  HIPJIT_INLINE void restage_keys(const Data& data, const Tile& tile) {
    data.keys.read(tile.source, 0, [&](const auto& whole) {
      const auto source = advanced(whole, tile.begin);
#pragma unroll 4
      for (int i = thread_id(); i < tile.count; i += threads) keys[i] = source.load(i);
    });
    block_barrier();
  }

  template <class Layout>
  HIPJIT_INLINE Plan count(const Order& order, const Key (&own_keys)[items], int count,
                           const Layout& layout, typename TileBins::Share& share, bool& may_tie) {
    Prefix prefixes[items];
#pragma unroll
    for (int i = 0; i < items; ++i) prefixes[i] = order.prefix(own_keys[i]);
    bins.clear();
    if (thread_id() < capacity / 32) {
      disordered[thread_id()] = 0;
      if constexpr (words_may_tie) claimed[thread_id()] = 0;
    }
    Prefix low;
    Prefix high;
    range.find(prefixes, low, high);
    if (low == high) return Order::prefix_decides ? Plan::keep : Plan::merge;
    may_tie = words_may_tie && (!Order::prefix_decides || (high - low) >> 31 > 1);

    bins.count(prefixes, count, layout, low, high, share);
    block_barrier();
    return any_in_block(bins.place(sum) > k_small_bin) ? Plan::rank_disordered : Plan::rank;
  }

  /// Whether the item from `a` goes before the one from `b`.
  HIPJIT_INLINE bool precedes(const Order& order, int a, int b) {
    return order(keys[greater_of(a, b)], keys[lesser(a, b)]) == (a > b);
  }

  /// Returns false if such a bin is too large.
  HIPJIT_INLINE bool find_disordered(const Order& order, int count, bool may_tie) {
    bool is_too_large = false;
#pragma unroll 1
    for (int i = thread_id() + 1; i < count; i += threads) {
      const Entry own = entries[i];
      const Entry previous = entries[i - 1];
      if (own.place() == 0) continue;
      const bool needs_items = may_tie && own.word() == previous.word();
      if (needs_items ? precedes(order, previous.origin(), own.origin()) : previous.bits < own.bits)
        continue;
      const int start = i - own.place();
      atomicOr(&disordered[start / 32], 1U << (start % 32));
      if (own.size() == 0 || own.size() > k_rankable_bin) is_too_large = true;
    }
    return !any_in_block(is_too_large);
  }

  /// Stores the items, or only their order. Returns false if two took one rank, which takes a key
  /// that changes between calls.
  HIPJIT_INLINE bool rank(const Data& data, const Tile& tile, bool in_every_bin, bool may_tie) {
    bool collides = false;
    data.write(tile.target, tile.begin, [&](const auto& key_target, const auto& value_target) {
#pragma unroll 1
      for (int i = thread_id(); i < tile.count; i += threads) {
        const Entry own = entries[i];
        const int origin = own.origin();
        const unsigned start = i - own.place();
        unsigned rank = i;
        bool is_tied = false;
        if (in_every_bin || (disordered[start / 32] >> (start % 32) & 1) != 0)
          rank = rank_of(own, i, entries.data(), is_tied);
        if (words_may_tie && may_tie && is_tied) {
          rank = rank_of_tied(own, i, entries.data(),
                              [&](int other) { return precedes(data.order, other, origin); });
          const unsigned bit = 1U << (rank % 32);
          if ((atomicOr(&claimed[rank / 32], bit) & bit) != 0) collides = true;
        }
        if constexpr (!stores_at_once) {
          ranked[rank] = static_cast<unsigned short>(origin);
        } else {
          if constexpr (words_are_keys) {
            key_target.store(rank, data.order.key_of(own.word()));
          } else {
            key_target.store(rank, keys[origin]);
          }
          if constexpr (Data::has_values) value_target.store(rank, values[origin]);
        }
      }
    });
    return (stores_at_once && !words_may_tie) || !any_in_block(collides);
  }

  /// If the comparator contradicts itself, it leaves the keys as they were and returns false.
  template <class Layout>
  HIPJIT_INLINE bool merge(const Data& data, const Tile& tile, const Layout& layout) {
    bool is_consistent = true;
    if constexpr (merges_keys) {
      is_consistent = MergeSort<items, Data::has_values, Key>{keys.data(), merging.origins.data(),
                                                              merging.starts}
                          .sort(tile.count, layout, data.order);
    } else {
      is_consistent = merge_origins<threads, items>(keys.data(), merging.origins.data(),
                                                    merging.starts, tile.count, layout, data.order);
    }
    if (!any_in_block(!Order::hides_ties && !is_consistent)) return true;
    if constexpr (merges_keys && !Order::hides_ties) restage_keys(data, tile);
    return false;
  }

  HIPJIT_INLINE void store(const Data& data, const Tile& tile, Plan plan) {
    const unsigned short* const origins =
        !stores_at_once && plan == Plan::take_ranked ? ranked.data() : merging.origins.data();
    const bool values_stay = plan == Plan::keep;
    const bool keys_stay = values_stay || (merges_keys && (stores_at_once || plan == Plan::merge));
    data.write(tile.target, tile.begin, [&](const auto& key_target, const auto& value_target) {
      store_staged<threads>(key_target, keys.data(), tile.count,
                            [&](int i) { return Move<int>{i, keys_stay ? i : origins[i]}; });
      if constexpr (Data::has_values) {
        store_staged<threads>(value_target, values.data(), tile.count,
                              [&](int i) { return Move<int>{i, values_stay ? i : origins[i]}; });
      }
    });
  }
};

}  // namespace hipjit::kernels::sort

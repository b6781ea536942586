// Sorts the segments of one tile on chip: by counting if the order has prefixes and they are
// spread out, and otherwise by merging.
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
  static constexpr bool counts = Order::has_prefix;
  static constexpr bool words_may_tie = counts && sizeof(Prefix) > 4;
  static_assert(capacity < (1 << 15) - 1);
  using TileBins = Bins<threads, items, Order>;

  Staged<Key, capacity> keys;
  union {
    meta::If<counts, TileBins, None> bins;
    Staged<Value, capacity> values;
  };
  union {
    Staged<Entry, capacity + k_glance, counts> entries;
    struct {
      Staged<unsigned short, capacity, Data::has_values> origins;
      unsigned short starts[threads];
    } merging;
  };
  unsigned claimed[words_may_tie ? capacity / 32 : 1];  ///< The ranks that tied items took.
  PrefixRange<Prefix, threads> range;
  PrefixSum<unsigned, threads> sum;

  template <class Layout>
  HIPJIT_INLINE void sort(const Data& data, const Tile& tile, const Layout& layout) {
    Key own_keys[items];
    data.keys.template load<threads>(tile.source, 0, tile.begin, thread_id(), tile.count, own_keys);
    stage(own_keys, keys.data());

    Plan plan = Plan::merge;
    bool may_tie = false;
    if constexpr (counts) {
      typename TileBins::Share share;
      plan = count(data.order, own_keys, tile.count, layout, share, may_tie);
      stage_values(data, tile, [&] {
        if (plan == Plan::rank || plan == Plan::take_bins)
          bins.fill(share, tile.count, entries.data());
        if constexpr (Data::has_values) block_barrier();
      });
    } else {
      stage_values(data, tile, [] {});
    }
    block_barrier();

    if (plan == Plan::merge && !merge(data, tile, layout)) plan = Plan::keep;
    store(data, tile, layout, plan, may_tie);
  }

 private:
  enum class Plan {
    rank,       ///< Each entry is ranked in its bin.
    take_bins,  ///< The entries are in order as they lie.
    merge,
    keep,  ///< The items stay in the order that they came in.
  };

  template <class T>
  static HIPJIT_INLINE void stage(const T (&own)[items], T* staged) {
#pragma unroll
    for (int i = 0; i < items; ++i) staged[thread_id() + i * threads] = own[i];
  }

  /// Runs `meanwhile` between loading the values and putting them in the place of the bins.
  template <class Meanwhile>
  HIPJIT_INLINE void stage_values(const Data& data, const Tile& tile, const Meanwhile& meanwhile) {
    if constexpr (Data::has_values) {
      Value own[items];
      data.values.template load<threads>(tile.source, tile.origin, tile.begin, thread_id(),
                                         tile.count, own);
      meanwhile();
      stage(own, values.data());
    } else {
      meanwhile();
    }
  }

  template <class Layout>
  HIPJIT_INLINE Plan count(const Order& order, const Key (&own_keys)[items], int count,
                           const Layout& layout, typename TileBins::Share& share, bool& may_tie) {
    Prefix prefixes[items];
#pragma unroll
    for (int i = 0; i < items; ++i) prefixes[i] = order.prefix(own_keys[i]);
    bins.clear();
    if (words_may_tie && thread_id() < capacity / 32) claimed[thread_id()] = 0;
    Prefix low;
    Prefix high;
    range.find(prefixes, low, high);
    if (low == high) return Order::prefix_decides ? Plan::keep : Plan::merge;
    may_tie = !Order::prefix_decides || high - low > 0xffffffff;

    bins.count(prefixes, count, layout, low, high, share);
    block_barrier();
    const bool is_crowded = any_in_block(bins.place(sum) > k_crowd);
    // Equal keys alone in a bin are in order however they arrived.
    if (!Data::needs_stability && !Layout::is_packed && high - low < TileBins::bin_count)
      return Plan::take_bins;
    return is_crowded ? Plan::merge : Plan::rank;
  }

  /// If the comparator contradicts itself, it leaves the keys as they were and returns false.
  template <class Layout>
  HIPJIT_INLINE bool merge(const Data& data, const Tile& tile, const Layout& layout) {
    const MergeSort<items, Data::has_values, Key> merger = {keys.data(), merging.origins.data(),
                                                            merging.starts};
    const bool is_consistent = merger.sort(tile.count, layout, data.order);
    if (!any_in_block(!Order::hides_ties && !is_consistent)) return true;
#pragma unroll 1
    for (int i = thread_id(); i < tile.count; i += threads) {
      data.keys.read(tile.source, 0,
                     [&](const auto& source) { keys[i] = source.load(tile.begin + i); });
    }
    return false;
  }

  template <class Layout>
  HIPJIT_INLINE void store(const Data& data, const Tile& tile, const Layout& layout, Plan plan,
                           bool may_tie) {
    data.write(tile.target, [&](const auto& key_place, const auto& value_place) {
      const auto key_target = advanced(key_place, tile.begin);
      const auto value_target = advanced(value_place, tile.begin);
      const auto emit = [&](unsigned rank, int key_at, int value_at) {
        key_target.store(rank, keys[key_at]);
        if constexpr (Data::has_values) {
          Value value = values[value_at];
          // Several segments come straight from the input, and each counts from its own start.
          if constexpr (Data::counts_positions && Layout::is_packed)
            value = static_cast<Value>(value_at - layout.around(value_at).begin);
          value_target.store(rank, value);
        }
      };
      if constexpr (counts) {
        if (plan == Plan::rank && store_ranked(data.order, tile.count, may_tie, emit)) return;
      }
#pragma unroll 2
      for (int i = thread_id(); i < tile.count; i += threads) {
        const int key_at =
            counts && !Data::needs_stability && plan == Plan::take_bins ? entries[i].origin() : i;
        emit(i, key_at, Data::has_values && plan == Plan::merge ? merging.origins[i] : i);
      }
    });
  }

  /// Returns false if two items took one rank, which takes a key that changes between calls.
  template <class Emit>
  HIPJIT_INLINE bool store_ranked(const Order& order, int count, bool may_tie, const Emit& emit) {
    bool collides = false;
#pragma unroll 2
    for (int i = thread_id(); i < count; i += threads) {
      const Entry own = entries[i];
      const int origin = own.origin();
      bool is_tied = false;
      int rank = rank_of<words_may_tie>(own, entries.data(), is_tied);
      if (words_may_tie && may_tie && is_tied) {
        rank = rank_of_tied(own, entries.data(), [&](int other) {
          return order(keys[greater_of(other, origin)], keys[lesser(other, origin)]) ==
                 (other > origin);
        });
        const unsigned bit = 1U << (rank % 32);
        if ((atomicOr(&claimed[rank / 32], bit) & bit) != 0) collides = true;
      }
      emit(rank, origin, origin);
    }
    return !words_may_tie || !any_in_block(collides);
  }
};

}  // namespace hipjit::kernels::sort

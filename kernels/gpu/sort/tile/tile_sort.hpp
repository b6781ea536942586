// Sorts the segments of one tile on chip: by counting if the order has prefixes and they are
// spread out or equal, and otherwise by merging.
#pragma once

#include <hipjit/kernels/gpu/sort/tile/counting_sort.hpp>
#include <hipjit/kernels/gpu/sort/tile/merge_sort.hpp>
#include <hipjit/kernels/gpu/sort/tile/transposition.hpp>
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
  /// Otherwise their origins are merged.
  static constexpr bool merges_keys = sizeof(Key) <= k_largest_merged_key;
  /// Bins up to this size are sorted as their items happened to arrive.
  static constexpr unsigned k_small_bin = 20;

  Staged<Key, capacity> keys;
  union {
    meta::If<counts, TileBins, None> bins;
    Staged<Value, capacity> values;
  };
  union {
    Staged<unsigned, capacity, counts> entries;
    struct {
      Staged<unsigned short, capacity, Data::has_values || !merges_keys> origins;
      unsigned short starts[threads];
    } merging;
  };
  PrefixRange<Prefix, threads> range;
  PrefixSum<unsigned, threads> sum;

  template <class Layout>
  HIPJIT_INLINE void sort(const Data& data, const Tile& tile, const Layout& layout) {
    // Then the entries are the keys, which are staged only to be merged.
    constexpr bool bare =
        counts && !Data::needs_stability && sizeof(Prefix) == 4 && !Layout::is_packed;
    Key own_keys[items];
    data.keys.template load<wave_size>(tile.source, 0, tile.begin, Slots::position(0), tile.count,
                                       own_keys);
    if constexpr (Data::has_values) {
      if (thread_id() == 0) data.values.prefetch(tile.source, tile.begin, tile.count);
    }
    if constexpr (!bare) Slots::stage(own_keys, tile.count, keys.data());

    Plan plan = Plan::merge;
    bool is_exact = bare;
    if constexpr (counts) plan = count<bare>(data.order, own_keys, tile.count, layout, is_exact);
    stage_values(data, tile, layout, [&] {
      if constexpr (counts) {
        if (plan == Plan::take_entries && !sort_entries<items>(entries.data(), tile.count))
          plan = Plan::merge;
      }
    });
    if constexpr (bare) {
      if (plan == Plan::take_entries) return store_entries(data, tile);
      restage_keys(data, tile);
    } else if constexpr (counts) {
      const auto is_before = [&](unsigned a, unsigned b) {
        return data.order(keys[TileBins::origin_of(a)], keys[TileBins::origin_of(b)]);
      };
      if (plan == Plan::take_entries && !is_exact &&
          !sort_grades<TileBins, items>(entries.data(), tile.count, is_before))
        plan = Plan::merge;
    }
    block_barrier();
    if (plan == Plan::merge && !merge(data, tile, layout)) plan = Plan::keep;
    store(data, tile, plan);
  }

 private:
  enum class Plan {
    take_entries,
    merge,
    keep,  ///< The items stay in the order that they came in.
  };

  /// The values take the place of the bins. `meanwhile` runs while they are on their way.
  template <class Layout, class Meanwhile>
  HIPJIT_INLINE void stage_values(const Data& data, const Tile& tile, const Layout& layout,
                                  const Meanwhile& meanwhile) {
    if constexpr (!Data::has_values) {
      meanwhile();
    } else if constexpr (Data::counts_positions && Layout::is_packed) {
      // Several segments come straight from the input, and each counts from its own start.
      meanwhile();
#pragma unroll 2
      for (int i = thread_id(); i < tile.count; i += threads)
        values[i] = static_cast<Value>(i - layout.around(i).begin);
    } else {
      Value own[items];
      data.values.template load<wave_size>(tile.source, tile.origin, tile.begin, Slots::position(0),
                                           tile.count, own);
      meanwhile();
      Slots::stage(own, tile.count, values.data());
    }
  }

  HIPJIT_INLINE void restage_keys(const Data& data, const Tile& tile) {
    data.keys.read(tile.source, 0, [&](const auto& whole) {
      const auto source = advanced(whole, tile.begin);
#pragma unroll 2
      for (int i = thread_id(); i < tile.count; i += threads) keys[i] = source.load(i);
    });
  }

  /// Puts the entries in their bins. `is_exact` is set if those of one grade are equivalent.
  template <bool bare, class Layout>
  HIPJIT_INLINE Plan count(const Order& order, const Key (&own_keys)[items], int count,
                           const Layout& layout, bool& is_exact) {
    Prefix prefixes[items];
#pragma unroll
    for (int i = 0; i < items; ++i) prefixes[i] = order.prefix(own_keys[i]);
    bins.clear();
    Prefix low;
    Prefix high;
    range.find(prefixes, low, high);
    if (low == high) return Order::prefix_decides ? Plan::keep : Plan::merge;
    is_exact |=
        Order::prefix_decides &&
        high - low < (Layout::is_packed ? 1U << TileBins::grade_bits : TileBins::k_exact_span);

    // Left unset, this would hold its registers from one end of the kernel to the other.
    typename TileBins::Share share = {};
    bins.template count<bare>(prefixes, count, layout, low, high, share);
    block_barrier();
    const unsigned largest = bins.place(sum);
    if (any_in_block(!bare && largest > k_small_bin) && !bare) {
      bins.fill_in_turn(share, count, entries.data());
    } else {
      bins.fill(share, count, entries.data());
    }
    block_barrier();
    return Plan::take_entries;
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
    if constexpr (merges_keys && !Order::hides_ties) {
      restage_keys(data, tile);
      block_barrier();
    }
    return false;
  }

  HIPJIT_INLINE void store_entries(const Data& data, const Tile& tile) {
    data.write(tile.target, tile.begin, [&](const auto& target, None /*values*/) {
#pragma unroll 4
      for (int i = thread_id(); i < tile.count; i += threads)
        target.store(i, data.order.key_of(entries[i]));
    });
  }

  HIPJIT_INLINE void store(const Data& data, const Tile& tile, Plan plan) {
    data.write(tile.target, tile.begin, [&](const auto& key_target, const auto& value_target) {
      const auto store_all = [&](const auto& key_at, const auto& value_at) {
        store_staged<threads>(key_target, keys.data(), tile.count,
                              [&](int i) { return Move<int>{i, key_at(i)}; });
        if constexpr (Data::has_values) {
          store_staged<threads>(value_target, values.data(), tile.count,
                                [&](int i) { return Move<int>{i, value_at(i)}; });
        }
      };
      if constexpr (counts) {
        const auto origin = [&](int i) { return TileBins::origin_of(entries[i]); };
        if (plan == Plan::take_entries) return store_all(origin, origin);
      }
      const auto origin = [&](int i) { return plan == Plan::keep ? i : merging.origins[i]; };
      store_all([&](int i) { return merges_keys ? i : origin(i); }, origin);
    });
  }
};

}  // namespace hipjit::kernels::sort

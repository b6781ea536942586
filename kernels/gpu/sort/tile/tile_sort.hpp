// Sorts the segments of one tile on chip. The order's type chooses one of three methods, each of
// which is one function here:
//
//   sort_by_merging    for an order that can only compare
//   sort_integers      for narrow integers without values, where a prefix is the whole item
//   sort_by_counting   for any other order with prefixes
//
// The last two put items in bins by their prefixes, and then swap neighbours. Where the prefixes
// crowd too much for that to be quick, they end by merging after all.
#pragma once

#include <hipjit/kernels/gpu/sort/tile/bins.hpp>
#include <hipjit/kernels/gpu/sort/tile/merge_sort.hpp>
#include <hipjit/kernels/gpu/sort/tile/transposition.hpp>
#include <hipjit/kernels/interface/sort/tile.hpp>
#include <hipjit/kernels/operands/sort/records.hpp>

namespace hipjit::kernels::sort {

struct Tile {
  Index begin;
  int count;
  Buffer source;
  Buffer target;
  Index origin;  ///< Where the segment begins, if there is only one.
};

/// Lives in shared memory. Put a block barrier between two uses.
template <int threads, int items, class Data>
struct TileSort {
  using Key = typename Data::Key;
  using Value = typename Data::Value;
  using Order = typename Data::Order;
  using Prefix = typename Data::Prefix;
  using TileBins = Bins<threads, items, Order>;
  using Slots = WaveSlots<items>;

  static constexpr int capacity = threads * items;
  static_assert(capacity < 1 << 15);
  /// Otherwise their origins are merged.
  static constexpr bool merges_keys = sizeof(Key) <= k_largest_merged_key;

  Staged<Key, capacity> keys;
  union {
    meta::If<Order::has_prefix, TileBins, None> bins;
    Staged<Value, capacity> values;
  };
  union {
    Staged<unsigned, capacity, Order::has_prefix> entries;
    struct {
      Staged<unsigned short, capacity, Data::has_values || !merges_keys> origins;
      unsigned short starts[threads];
    } merging;
  };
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
    if constexpr (!Order::has_prefix) {
      sort_by_merging(data, tile, layout, own_keys);
    } else if constexpr (!Data::needs_stability && sizeof(Prefix) == 4 && !Layout::is_packed) {
      sort_integers(data, tile, layout, own_keys);
    } else {
      sort_by_counting(data, tile, layout, own_keys);
    }
  }

 private:
  template <class Layout>
  HIPJIT_INLINE void sort_by_merging(const Data& data, const Tile& tile, const Layout& layout,
                                     const Key (&own_keys)[items]) {
    Slots::stage(own_keys, tile.count, keys.data());
    stage_values(data, tile, layout, [] {});
    block_barrier();
    store_merged(data, tile, merge(data, tile, layout));
  }

  template <class Layout>
  HIPJIT_INLINE void sort_integers(const Data& data, const Tile& tile, const Layout& layout,
                                   const Key (&own_keys)[items]) {
    const bool keys_differ = fill_bins<Entry::prefix>(data.order, own_keys, tile, layout) != 0;
    if (keys_differ && sort_entries<items>(entries.data(), tile.count)) {
      return data.write(tile.target, tile.begin, [&](const auto& target, None /*values*/) {
#pragma unroll 4
        for (int i = thread_id(); i < tile.count; i += threads)
          target.store(i, data.order.key_of(entries[i]));
      });
    }
    stage_keys_again(data, tile);
    store_merged(data, tile, keys_differ && merge(data, tile, layout));
  }

  template <class Layout>
  HIPJIT_INLINE void sort_by_counting(const Data& data, const Tile& tile, const Layout& layout,
                                      const Key (&own_keys)[items]) {
    Slots::stage(own_keys, tile.count, keys.data());
    const Prefix span = fill_bins<Entry::origin>(data.order, own_keys, tile, layout);
    const bool is_constant = Order::prefix_decides && span == 0;
    const bool may_hide_order =
        !Order::prefix_decides || !TileBins::template is_exact<Layout>(span);

    bool is_sorted = span != 0;
    stage_values(data, tile, layout,
                 [&] { is_sorted = is_sorted && sort_entries<items>(entries.data(), tile.count); });
    if (is_sorted && may_hide_order) {
      is_sorted =
          sort_ties<TileBins, items>(entries.data(), tile.count, [&](unsigned a, unsigned b) {
            return data.order(keys[TileBins::origin_of(a)], keys[TileBins::origin_of(b)]);
          });
    }
    block_barrier();

    if (is_sorted) {
      const auto origin = [&](int i) { return TileBins::origin_of(entries[i]); };
      return store(data, tile, origin, origin);
    }
    store_merged(data, tile, !is_constant && merge(data, tile, layout));
  }

  /// Puts an entry for each key in its bin, and returns how far apart the prefixes are. If they are
  /// all the same it makes no entries.
  template <Entry entry, class Layout>
  HIPJIT_INLINE Prefix fill_bins(const Order& order, const Key (&own_keys)[items], const Tile& tile,
                                 const Layout& layout) {
    Prefix prefixes[items];
#pragma unroll
    for (int i = 0; i < items; ++i) prefixes[i] = order.prefix(own_keys[i]);
    bins.clear();
    Prefix low;
    Prefix high;
    range.find(prefixes, low, high);
    if (low != high)
      bins.template fill<entry>(prefixes, tile.count, layout, low, high, sum, entries.data());
    return high - low;
  }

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

  HIPJIT_INLINE void stage_keys_again(const Data& data, const Tile& tile) {
    data.keys.read(tile.source, 0, [&](const auto& whole) {
      const auto source = advanced(whole, tile.begin);
#pragma unroll 2
      for (int i = thread_id(); i < tile.count; i += threads) keys[i] = source.load(i);
    });
    block_barrier();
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
    if (!any_in_block(!Order::ties_are_identical && !is_consistent)) return true;
    if constexpr (merges_keys && !Order::ties_are_identical) stage_keys_again(data, tile);
    return false;
  }

  /// Unless `is_merged`, the items keep the order that they came in.
  HIPJIT_INLINE void store_merged(const Data& data, const Tile& tile, bool is_merged) {
    const auto origin = [&](int i) { return is_merged ? merging.origins[i] : i; };
    store(data, tile, [&](int i) { return merges_keys ? i : origin(i); }, origin);
  }

  template <class KeyAt, class ValueAt>
  HIPJIT_INLINE void store(const Data& data, const Tile& tile, const KeyAt& key_at,
                           const ValueAt& value_at) {
    data.write(tile.target, tile.begin, [&](const auto& key_target, const auto& value_target) {
      store_staged<threads>(key_target, keys.data(), tile.count,
                            [&](int i) { return Move<int>{i, key_at(i)}; });
      if constexpr (Data::has_values) {
        store_staged<threads>(value_target, values.data(), tile.count,
                              [&](int i) { return Move<int>{i, value_at(i)}; });
      }
    });
  }
};

}  // namespace hipjit::kernels::sort

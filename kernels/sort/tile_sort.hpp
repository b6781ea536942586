// Sorts the segments of one tile on chip: load, count or merge, store.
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
  /// Otherwise keys stay in registers until their ranks are known.
  static constexpr bool counts_origins = Order::has_prefix && Data::needs_stability;

  union {
    Staged<Key, capacity> keys;
    Staged<Prefix, capacity, Order::has_prefix && !counts_origins> binned_keys;
  };
  Staged<Value, capacity, Data::has_values> values;
  Staged<unsigned short, capacity, Data::has_values || counts_origins> origins;
  Staged<Prefix, capacity, counts_origins> binned;
  meta::If<Order::has_prefix, CountingSort<threads, items, Order>, None> counting;
  unsigned short merge_starts[threads];
  bool must_merge;
  bool is_inconsistent;

  template <class Layout>
  HIPJIT_INLINE void sort(const Data& data, const Tile& tile, const Layout& layout) {
    if (thread_id() == 0) {
      must_merge = !Order::has_prefix;
      is_inconsistent = false;
    }
    Key own_keys[items];
    data.keys.template load<threads>(tile.source, 0, tile.begin, thread_id(), tile.count, own_keys);
    if constexpr (Data::has_values) {
      if (!counts_positions(tile)) {
        Value own_values[items];
        data.values.template load<threads>(tile.source, 0, tile.begin, thread_id(), tile.count, own_values);
        stage(own_values, tile.count, values.data());
      }
    }
    if constexpr (counts_origins || !Order::has_prefix) stage(own_keys, tile.count, keys.data());

    bool keys_moved = !counts_origins;
    if constexpr (Order::has_prefix) count(data.order, own_keys, tile.count, layout);
    block_barrier();
    if (must_merge) {
      merge(data, tile, layout);
      keys_moved = true;
    }

    data.keys.write(tile.target, [&](const auto& target) {
      for_each_position(tile.count, [&](int i) { target.store(tile.begin + i, keys[keys_moved ? i : origins[i]]); });
    });
    if constexpr (Data::has_values) store_values(data, tile, layout);
  }

 private:
  static HIPJIT_INLINE bool counts_positions(const Tile& tile) {
    return Data::counts_positions && tile.source == Place::input;
  }

  template <class Visit>
  static HIPJIT_INLINE void for_each_position(int count, const Visit& visit) {
#pragma unroll
    for (int i = 0; i < items; ++i) {
      if (thread_id() + i * threads < count) visit(thread_id() + i * threads);
    }
  }

  template <class T>
  static HIPJIT_INLINE void stage(const T (&own)[items], int count, T* staged) {
#pragma unroll
    for (int i = 0; i < items; ++i) {
      if (thread_id() + i * threads < count) staged[thread_id() + i * threads] = own[i];
    }
  }

  template <class Layout>
  HIPJIT_INLINE void count(const Order& order, const Key (&own_keys)[items], int count, const Layout& layout) {
    Prefix prefixes[items];
#pragma unroll
    for (int i = 0; i < items; ++i) prefixes[i] = order.prefix(own_keys[i]);
    int ranks[items];
    counting.template rank<counts_origins>(prefixes, count, layout, counts_origins ? binned.data() : binned_keys.data(), origins.data(), must_merge, ranks);
    block_barrier();
#pragma unroll
    for (int i = 0; i < items; ++i) {
      const int position = thread_id() + i * threads;
      if (position >= count) continue;
      const int rank = must_merge ? position : ranks[i];
      if constexpr (counts_origins) {
        origins[rank] = static_cast<unsigned short>(position);
      } else {
        keys[rank] = own_keys[i];
      }
    }
  }

  template <class Layout>
  HIPJIT_INLINE void merge(const Data& data, const Tile& tile, const Layout& layout) {
    const MergeSort<items, Data::has_values, Key> merging = {keys.data(), origins.data(), merge_starts};
    if (!merging.sort(tile.count, layout, data.order)) is_inconsistent = true;
    block_barrier();
    if (Order::hides_ties || !is_inconsistent) return;

    // No order is right for such a comparator, and the one that the items came in loses none.
#pragma unroll 1
    for (int i = thread_id(); i < tile.count; i += threads) {
      data.keys.read(tile.source, 0, [&](const auto& source) { keys[i] = source.load(tile.begin + i); });
      if constexpr (Data::has_values) origins[i] = static_cast<unsigned short>(i);
    }
  }

  template <class Layout>
  HIPJIT_INLINE void store_values(const Data& data, const Tile& tile, const Layout& layout) {
    data.values.write(tile.target, [&](const auto& target) {
      for_each_position(tile.count, [&](int i) {
        if constexpr (Data::counts_positions) {
          if (counts_positions(tile)) {
            const Index first = Layout::is_packed ? -layout.around(i).begin : tile.begin - tile.origin;
            return target.store(tile.begin + i, static_cast<Value>(first + origins[i]));
          }
        }
        target.store(tile.begin + i, values[origins[i]]);
      });
    });
  }
};

}  // namespace hipjit::kernels::sort

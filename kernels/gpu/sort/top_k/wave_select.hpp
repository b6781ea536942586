// Top-k for a small k, in one read: a wave keeps the first k items so far, one in each lane.
#pragma once

#include <hipjit/kernels/interface/sort/top_k.hpp>
#include <hipjit/kernels/operands/sort/slice.hpp>
#include <hipjit/kernels/platform/sorting.hpp>
#include <hipjit/kernels/thread/merge.hpp>
#include <hipjit/kernels/wave/scan.hpp>
#include <hipjit/kernels/wave/shuffle.hpp>

namespace hipjit::kernels::sort {

template <class Key, class Order>
struct WaveList {
  const Order& order;
  int k;
  Key key;  ///< A real key in every lane, whether or not the lane is in use.
  int position = 0;
  int size = 0;

  HIPJIT_INLINE Key last() const { return shuffle(key, k - 1); }

  /// Items arrive in the input's order, so each goes after those that tie with it.
  HIPJIT_INLINE void insert(const Key& item, int item_position) {
    const bool is_after = order(item, key);
    const int rank = count_ones(ballot(!is_after && lane_id() < size));
    const Key previous = shuffle_up(key, 1);
    const int previous_position = shuffle_up(position, 1);
    if (lane_id() >= rank) {
      key = chosen(lane_id() == rank, item, previous);
      position = lane_id() == rank ? item_position : previous_position;
    }
    size = lesser(size + 1, k);
  }
};

/// A key that at least k of the lanes' own are not after: the k-th of them.
template <class Key, class Order>
HIPJIT_INLINE Key kth_in_wave(const Order& order, int k, const Key& own) {
  if constexpr (Order::prefix_decides) {
    auto left = order.prefix(own);
    LaneMask least = 0;
#pragma unroll 1
    for (int taken = 0; taken < k; taken += count_ones(least)) {
      const bool is_least = left == wave_least(left);
      least = ballot(is_least);
      if (is_least) left = ~decltype(left){0};
    }
    return shuffle(own, lowest_bit(least));
  } else {
    int before = 0;
#pragma unroll 8
    for (int lane = 0; lane < wave_size; ++lane) before += order(shuffle(own, lane), own) ? 1 : 0;
    // With ties no lane may have exactly k - 1 before it: take the latest that has fewer than k.
    const unsigned latest =
        ~wave_least(before < k ? ~static_cast<unsigned>((before << 8) + lane_id()) : ~0U);
    return shuffle(own, static_cast<int>(latest & 0xff));
  }
}

/// Drops candidates that come after the k-th of the lanes' best. Bit i of `candidates` stands for
/// keys[i].
template <int items, class Key, class Order>
HIPJIT_INLINE void narrow(const Order& order, int k, const Key (&keys)[items],
                          unsigned& candidates) {
  Key best = keys[0];
#pragma unroll
  for (int i = 1; i < items; ++i)
    best = chosen(((candidates >> i & 1) != 0) & order(keys[i], best), keys[i], best);
  const Key bound = kth_in_wave(order, k, best);

  unsigned kept = candidates;
#pragma unroll
  for (int i = 0; i < items; ++i) kept &= order(bound, keys[i]) ? ~(1U << i) : ~0U;
  // Any bound is right that k items are not after. An inconsistent comparator may give none.
  if (count_ones(ballot(kept != 0)) >= k) candidates = kept;
}

template <class Data>
template <const WaveSelectConfig& config>
HIPJIT_INLINE void WaveSelect<Data>::execute() const {
  using Key = typename Data::Key;
  constexpr int items = config.items;
  const Index index = block_id() * (config.threads / wave_size) + wave_id();
  if (index >= round.rows * round.slices) return;
  const Slice slice(round, index);

  WaveList<Key, typename Data::Order> list = {data.order, round.k, {}};
#pragma unroll 1
  for (int done = 0; done < slice.count; done += items * wave_size) {
    Key keys[items];
    data.keys.template load<wave_size>(round.source, 0, slice.begin, done + lane_id(), slice.count,
                                       keys);
    if (done == 0) list.key = keys[0];

    Key last = list.last();
    unsigned candidates = 0;
#pragma unroll
    for (int i = 0; i < items; ++i) candidates |= data.order(keys[i], last) ? 1U << i : 0;
    if (done == 0) candidates = ~0U;
    const int own_count = divide_up(greater_of(slice.count - done - lane_id(), 0), wave_size);
    candidates &= (1U << lesser(own_count, items)) - 1;

    const int lanes = count_ones(ballot(candidates != 0));
    if (lanes == 0) continue;
    if (lanes > wave_size * 3 / 4 && slice.count - done >= wave_size)
      narrow(data.order, round.k, keys, candidates);

#pragma unroll
    for (int i = 0; i < items; ++i) {
      const bool may_enter = data.order(keys[i], last) || list.size < round.k;
      LaneMask waiting = ballot((candidates >> i & 1) != 0 && may_enter);
      if (waiting == 0) continue;
#pragma unroll 1
      for (; waiting != 0; waiting &= waiting - 1) {
        const int lane = lowest_bit(waiting);
        list.insert(shuffle(keys[i], lane), done + i * wave_size + lane);
      }
      last = list.last();
    }
  }
  if (lane_id() < round.k) slice.emit(data, round, lane_id(), list.key, list.position);
}

}  // namespace hipjit::kernels::sort

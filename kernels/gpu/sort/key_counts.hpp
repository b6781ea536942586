// Sorts narrow integers that have no values by counting each of them.
#pragma once

#include <hipjit/kernels/interface/sort/key_counts.hpp>
#include <hipjit/kernels/operands/sort/order.hpp>
#include <hipjit/kernels/platform/sorting.hpp>

namespace hipjit::kernels::sort {

/// A block has room for only 16 bits of each count, so whoever takes one to k_spill moves that much
/// on to the totals. A tile is too short to overflow it meanwhile.
template <class Keys, class Compare>
template <const KeyCountsConfig& config>
HIPJIT_INLINE void CountKeys<Keys, Compare>::execute() const {
  constexpr int values = config.values();
  using Key = typename Keys::Value;
  constexpr int tile = config.threads * config.items;
  constexpr unsigned k_spill = 1 << 15;
  static_assert(tile <= k_spill);
  const Order<Key, Compare> order(compare);
  auto& pairs = dynamic_shared<unsigned[values / 2], config.shared_bytes()>();
  const auto add = [&](unsigned prefix, unsigned amount) {
    const unsigned shift = prefix % 2 * 16;
    const unsigned before = atomicAdd(&pairs[prefix / 2], amount << shift) >> shift & 0xffff;
    if (before >= k_spill || before + amount < k_spill) return;
    atomicSub(&pairs[prefix / 2], k_spill << shift);
    atomicAdd(&totals[prefix], k_spill);
  };

  for (int i = thread_id(); i < values / 2; i += config.threads) pairs[i] = 0;
#pragma unroll 1
  for (Index base = block_id() * tile; base < count; base += block_count() * tile) {
    const auto share = striped_share<config.vector(), config.threads>(
        base, static_cast<int>(lesser<Index>(count - base, tile)));
    Key own[config.items];
    keys.load(share, own);
    block_barrier();
    // Equal neighbours are added together, since lanes that meet at one count take turns.
    unsigned amount = 0;
#pragma unroll
    for (int slot = 0; slot < config.items; ++slot) {
      amount += share.holds(slot) ? 1 : 0;
      if (slot + 1 < config.items && own[slot + 1] == own[slot]) continue;
      add(order.prefix(own[slot]), amount);
      amount = 0;
    }
  }
  block_barrier();
  for (int prefix = thread_id(); prefix < values; prefix += config.threads) {
    const unsigned amount = pairs[prefix / 2] >> prefix % 2 * 16 & 0xffff;
    if (amount != 0) atomicAdd(&totals[prefix], amount);
  }
}

/// The first prefix from `low` to `high` whose keys end beyond `index`.
HIPJIT_INLINE unsigned prefix_at(const unsigned* ends, unsigned low, unsigned high, Index index) {
  for (unsigned middle = low; low < high; middle = (low + high) / 2) {
    if (ends[middle] > index) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return low;
}

/// The same among all prefixes, found by the whole wave in a few steps.
template <int key_count>
HIPJIT_INLINE unsigned find_prefix(const unsigned* ends, Index index) {
  unsigned low = 0;
#pragma unroll
  for (int step = key_count / 16; step > 0; step /= 16)
    low += step * count_ones(ballot(ends[low + (lane_id() % 16 + 1) * step - 1] <= index) & 0xffff);
  return low;
}

template <class Keys, class Compare>
template <const KeyCountsConfig& config>
HIPJIT_INLINE void WriteCountedKeys<Keys, Compare>::execute() const {
  await_earlier_kernel();
  using Key = typename Keys::Value;
  constexpr int vector = config.vector();
  const Order<Key, Compare> order(compare);
  const Index first = block_id() * length;
  const Index last = lesser(first + length, count);
  unsigned low = find_prefix<config.values()>(ends, first);
  const unsigned high = find_prefix<config.values()>(ends, last - 1);
#pragma unroll 1
  for (Index base = first; base < last; base += config.threads * vector) {
    const auto share = striped_share<vector, config.threads>(
        base, static_cast<int>(lesser<Index>(last - base, config.threads * vector)));
    low = prefix_at(ends, low, high, share.index(0));
    Key own[vector];
#pragma unroll
    for (Key& key : own) key = order.key_of(low);
    if (ends[low] <= share.index(vector - 1)) {
#pragma unroll
      for (int slot = 1; slot < vector; ++slot) {
        if (ends[low] <= share.index(slot)) low = prefix_at(ends, low + 1, high, share.index(slot));
        own[slot] = order.key_of(low);
      }
    }
    keys.store(share, own);
  }
}

}  // namespace hipjit::kernels::sort

// Merges two sorted ranges on a GPU. A block merges its tile in shared memory.
#pragma once

#include <hipjit/kernels/thread/merge_tile.hpp>
#include <hipjit/kernels/wave/shuffle.hpp>

namespace hipjit::kernels {

template <class Input>
template <const BlockConfig& config>
HIPJIT_INLINE void FindSplits<Input>::execute() const {
  let_next_kernel_start();
  constexpr int per_wave = wave_size - 1;
  const Index tile = block_id() * per_wave + lane_id();
  const Index own = input.split(tile);
  const Index next = shuffle_down(own, 1);
  const bool is_used = lane_id() < per_wave && tile < tiles;
  if (is_used) splits[tile + 1] = next;
  const bool disagrees = ballot(is_used && !input.agree(tile, own, next)) != 0;
  if (lane_id() == 0) vote_on_splits(disagrees, votes, splits);
}

template <class Input, class AValues, class BValues, class Keys, class Values>
template <const MergeConfig& config>
HIPJIT_INLINE void Merge<Input, AValues, BValues, Keys, Values>::execute() const {
  await_earlier_kernel();
  constexpr int items = config.items;
  constexpr int threads = waves_in<config.threads> * wave_size;
  using Key = decltype(MergeTile().load(input.a, input.b, 0));
  __shared__ Uninitialized<Key, threads * items> keys;
  __shared__ unsigned short order[threads * items];
  __shared__ unsigned short starts[threads];
  const auto less = [&](const Key& x, const Key& y) { return sorts_before(input.less, x, y); };

  MergeTile tile;
  if (splits) {
    tile = tile_from(input, splits);
  } else {
    const Index own = input.split(lane_id());
    const bool is_sound = ballot(!input.agree(lane_id(), own, shuffle_down(own, 1))) == 0;
    const auto lane = static_cast<int>(block_id());
    tile = input.between(lane, broadcast(own, lane), broadcast(own, lane + 1), is_sound);
  }
  const auto striped = [&](int slot) {
    return lesser(thread_id() + slot * threads, tile.count - 1);
  };

  Key own[items];
#pragma unroll
  for (int slot = 0; slot < items; ++slot) own[slot] = tile.load(input.a, input.b, striped(slot));
#pragma unroll
  for (int slot = 0; slot < items; ++slot) keys[thread_id() + slot * threads] = own[slot];
  block_barrier();

  const int first = thread_id() * items;
  const bool has_b = tile.a_count < tile.count;
  MergeCursor at = {};
  if (has_b && first < tile.count) {
    const int taken = merge_path(tile.a_count, tile.count - tile.a_count, first, [&](int a, int b) {
      return less(keys[tile.a_count + b], keys[a]);
    });
    at = {taken, tile.a_count, tile.a_count + first - taken, tile.count};
    starts[thread_id()] = static_cast<unsigned short>(taken);
    int sources[items];
    serial_merge(keys.data(), at, less, own, sources);
#pragma unroll
    for (int i = 0; i < items; ++i) order[first + i] = static_cast<unsigned short>(sources[i]);
  }
  block_barrier();
  const bool copies =
      any_in_block(!has_b || (first + items < tile.count && at.a != starts[thread_id() + 1]));

  const auto source = [&](int slot) -> int {
    return copies ? striped(slot) : order[striped(slot)];
  };
  const auto share = striped_share<1, threads>(block_id() * threads * items, tile.count);
#pragma unroll
  for (int slot = 0; slot < items; ++slot) own[slot] = keys[source(slot)];
  keys_out.store(share, own);
  if constexpr (!is_none<Values>) {
    using Value = decltype(tile.load(a_values, b_values, 0));
    if constexpr (sizeof(Value) <= 16) {
      Value values[items];
#pragma unroll
      for (int slot = 0; slot < items; ++slot)
        values[slot] = tile.load(a_values, b_values, source(slot));
      values_out.store(share, values);
    } else {
#pragma unroll 1
      for (int slot = 0; slot < items && share.holds(slot); ++slot)
        values_out.store(share.index(slot), tile.load(a_values, b_values, source(slot)));
    }
  }
}

}  // namespace hipjit::kernels

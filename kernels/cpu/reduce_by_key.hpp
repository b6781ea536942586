// Reduce by key for CPU cores. At each head, a core notes without a branch the new key and the
// total of the group that has just ended. Once the tile before has told it how many groups have
// begun, and the latest one's total, it copies its notes out.
#pragma once

#include <hipjit/kernels/block/tile_chain.hpp>
#include <hipjit/kernels/cpu/scan.hpp>
#include <hipjit/kernels/operands/adaptors.hpp>
#include <hipjit/kernels/operands/groups.hpp>

namespace hipjit::kernels {

template <class Config, class Heads, class Values, class Reducer, class Writer>
HIPJIT_INLINE void host_reduce_by_key(const Heads& heads, const Values& values, const Reducer& fold,
                                      const Writer& out, const Tiling& tiling) {
  using T = typename Reducer::Value;
  using Groups = pair<typename Config::Count, T>;
  __shared__ Uninitialized<typename Heads::Key, Config::items> key_notes;
  __shared__ Uninitialized<T, Config::items> total_notes;
  auto* const keys = looked_up(key_notes.data());
  T* const totals = looked_up(total_notes.data());
  const Relay<Groups> relay(tiling.counters);
  const Index first = relay.tile * Config::items;
  const Index last = lesser(first + Config::items, tiling.length);

  Index noted = 0;
  bool starts_with_head = false;
  T running{};
  for (Index at = first; at < last; at += k_chunk) {
    const auto count = static_cast<int>(lesser<Index>(last - at, k_chunk));
    HeadFlags flags;
    const bool has_heads = flag_heads(heads, at, count, flags);
    if (!has_heads) {
      const T total = sweep_thread<Sweep<1, Config::run, 1, Config::is_commutative != 0>>(
          values, fold, 0, at, at + count);
      running = at == first ? total : fold(running, total);
      continue;
    }
    const unsigned char own_flag = flags[0];
    if (at == first) starts_with_head = own_flag != 0;
    if (at == first) flags[0] = 1;
    // The total of the group so far, before each item.
    T before[k_chunk + 1];
    before[0] = running;
    scan_chunk<Emit::inclusive, Config::is_commutative != 0>(
        make_shifted(values, at), fold, make_pointer(before + 1), 0, count, flags, running);
    flags[0] = own_flag;
#pragma unroll 4
    for (Index i = 0; i < count; ++i) {
      keys[noted] = heads.keys.load(at + i);
      totals[noted] = before[i];
      noted += flags[i];
    }
  }

  Groups all(noted, running);
  Index earlier = 0;
  if (first > 0) {
    const Groups before = relay.take();
    earlier = before.first;
    if (noted > 0) totals[0] = starts_with_head ? before.second : fold(before.second, totals[0]);
    all = JoinGroups<Reducer>{fold}(before, all);
  }
  device_fence();  // Later tiles may overwrite this one's values.
  if (last < tiling.length) relay.pass_on(all);
  for (Index i = 0; i < noted; ++i) out.keys_out.store(earlier + i, keys[i]);
  for (Index i = first == 0 ? 1 : 0; i < noted; ++i)
    out.values_out.store(earlier + i - 1, totals[i]);
  if (last == tiling.length) out.finish(all);
}

}  // namespace hipjit::kernels

// Reduce by key for CPU cores, which take their notes without a branch.
#pragma once

#include <hipjit/kernels/cpu/scan.hpp>
#include <hipjit/kernels/interface/reduce_by_key.hpp>
#include <hipjit/kernels/operands/adaptors.hpp>
#include <hipjit/kernels/operands/groups.hpp>

namespace hipjit::kernels {

template <class Heads, class Values, class Reducer, class Writer, class Count>
template <const CpuReduceByKeyConfig& config>
HIPJIT_INLINE void CpuReduceByKey<Heads, Values, Reducer, Writer, Count>::execute() const {
  using T = typename Reducer::Value;
  using Groups = pair<Count, T>;
  __shared__ Uninitialized<typename Heads::Key, config.items> key_notes;
  __shared__ Uninitialized<T, config.items> total_notes;
  auto* const keys = looked_up(key_notes.data());
  T* const totals = looked_up(total_notes.data());
  const Relay<Groups> relay(counters);
  const Index first = relay.tile * config.items;
  const Index last = lesser(first + config.items, length);

  Index noted = 0;
  bool starts_with_head = false;
  T running{};
  for (Index at = first; at < last; at += k_chunk) {
    const auto count = static_cast<int>(lesser<Index>(last - at, k_chunk));
    HeadFlags flags;
    const bool has_heads = flag_heads(heads, at, count, flags);
    if (!has_heads) {
      const T total = sweep_thread<config.lanes>(values, fold, 0, at, at + count);
      running = at == first ? total : fold(running, total);
      continue;
    }
    const unsigned char own_flag = flags[0];
    if (at == first) starts_with_head = own_flag != 0;
    if (at == first) flags[0] = 1;
    // The total of the group so far, before each item.
    T before[k_chunk + 1];
    before[0] = running;
    scan_chunk<Emit::inclusive, config.is_built_in>(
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
  if (last < length) relay.pass_on(all);
  for (Index i = 0; i < noted; ++i) out.keys_out.store(earlier + i, keys[i]);
  for (Index i = first == 0 ? 1 : 0; i < noted; ++i)
    out.values_out.store(earlier + i - 1, totals[i]);
  if (last == length) out.finish(all);
}

}  // namespace hipjit::kernels

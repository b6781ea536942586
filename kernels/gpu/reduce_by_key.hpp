// Reduce by key on a GPU. Each wave keeps its notes in shared memory, and copies them out with
// coalesced stores. Only its first note depends on earlier waves.
#pragma once

#include <hipjit/kernels/block/tile_chain.hpp>
#include <hipjit/kernels/block/tile_scan.hpp>
#include <hipjit/kernels/interface/reduce_by_key.hpp>
#include <hipjit/kernels/operands/groups.hpp>

namespace hipjit::kernels {

/// A wave's notes, with room for as many as it has items.
template <class Key, class T>
struct GroupNotes {
  Key* keys;
  T* totals;

  static HIPJIT_INLINE GroupNotes at(int wave_start, int tile_length) {
    extern __shared__ Access<16> group_notes[];
    auto* const all_keys = reinterpret_cast<Key*>(group_notes);
    return {all_keys + wave_start, reinterpret_cast<T*>(all_keys + tile_length) + wave_start};
  }
};

/// Notes the groups that end among the wave's items, and returns how many, with the total of the
/// items since the last one. The first note's total is unset if the wave starts with a head.
template <const ReduceByKeyConfig& config, class Count, class Heads, class Values, class Reducer,
          class Notes>
HIPJIT_INLINE auto note_groups(const Heads& heads, const Values& values, const Reducer& fold,
                               Share<config.run> share, int batches, const Notes& notes,
                               bool& starts_with_head) {
  constexpr int run = config.run;
  constexpr int items = run * config.runs;
  using T = typename Reducer::Value;
  using Part = WaveScan<run, config.runs, T, Reducer, true>;
  typename Part::Total total{};
  int noted = 0;
#pragma unroll 1
  for (int batch = 0; batch < batches && share.first - lane_id() * run < share.count;
       ++batch, share.first += wave_size * items) {
    typename Heads::Key keys[items];
    typename Values::Value loaded[items];
    unsigned masks[config.runs];
    values.load(share, loaded);
    heads.mark(share, masks, keys);

    unsigned real_heads[config.runs];
    int next_note[config.runs];
#pragma unroll
    for (int r = 0; r < config.runs; ++r) {
      const int real_items = lesser(greater_of(share.count - share.offset(r * run), 0), run);
      real_heads[r] = masks[r] & ((1U << real_items) - 1);
      const int through = wave_inclusive_sum(count_ones(real_heads[r]));
      next_note[r] = noted + through - count_ones(real_heads[r]);
      noted += broadcast(through, wave_size - 1);
    }
    if (batch == 0) starts_with_head = (ballot((masks[0] & 1) != 0) & 1) != 0;
    if (batch == 0 && lane_id() == 0) masks[0] |= 1;

    Part part;
    part.up(fold, loaded, masks, batch == 0, total);
    T at_end = total.value;
    const int last_offset = share.count - 1 - share.first;
    part.down(fold, at_end, false, batch == 0,
              [&](int slot, const T& before, const T& after) HIPJIT_ALWAYS_INLINE {
                if (share.offset(slot) - share.first == last_offset) at_end = after;
                if ((real_heads[slot / run] >> slot % run & 1) == 0) return;
                const int note = next_note[slot / run]++;
                notes.keys[note] = keys[slot];
                notes.totals[note] = before;
              });
    // The slots beyond the tile's last item hold copies, which must not count.
    if (share.first - lane_id() * run + wave_size * items > share.count)
      total.value = broadcast(at_end, (share.count - 1) / run % wave_size);
  }
  return pair<Count, T>(noted, total.value);
}

template <class Heads, class Values, class Reducer, class Writer, class Count>
template <const ReduceByKeyConfig& config>
HIPJIT_INLINE void ReduceByKey<Heads, Values, Reducer, Writer, Count>::execute() const {
  constexpr int wave_items = wave_size * config.run * config.runs;
  using T = typename Reducer::Value;
  using Groups = pair<Count, T>;
  static_assert(sizeof(typename Heads::Key) + sizeof(T) <= config.note_bytes);
  const JoinGroups<Reducer> join{fold};
  const int wave_start = wave_id() * batches * wave_items;
  const auto notes = GroupNotes<typename Heads::Key, T>::at(wave_start, tiling.tile_length);

  TileChain<config.threads, Carry<Groups>> chain{tiling};
  if constexpr (config.prefetches) chain.prefetch(wave_start, wave_items, heads, values);
  chain.draw_tile();
  const Share<config.run> share{chain.base(), wave_start + lane_id() * config.run,
                                wave_size * config.run, chain.count()};
  bool starts_with_head = true;
  Groups own =
      note_groups<config, Count>(heads, values, fold, share, batches, notes, starts_with_head);
  // A wave beyond the last item stands in with a real value. Nothing that follows it is used.
  if (wave_start >= share.count) own.second = fold.lift(values.load(share.base));

  Carry<Groups> earlier{own};
  const bool has_earlier =
      chain.exchange_for_prefix(earlier, JoinCarries<JoinGroups<Reducer>>{join});
  const Index first_group = has_earlier ? earlier.value.first : 0;
  wave_barrier();
#pragma unroll 2
  for (int note = lane_id(); note < own.first; note += wave_size) {
    T total = notes.totals[note];
    if (note == 0)
      total = starts_with_head ? earlier.value.second : fold(earlier.value.second, total);
    out.keys_out.store(first_group + note, notes.keys[note]);
    if (first_group + note > 0) out.values_out.store(first_group + note - 1, total);
  }

  const bool has_last_item = share.base + share.count == tiling.length &&
                             (share.count - 1) / (batches * wave_items) == wave_id();
  if (has_last_item && lane_id() == 0) out.finish(has_earlier ? join(earlier.value, own) : own);
  chain.leave();
}

}  // namespace hipjit::kernels

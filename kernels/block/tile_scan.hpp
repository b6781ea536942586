// Scans one tile in two passes over registers: totals on the way up, results on the way down.
// Items stay where coalesced loads put them, so nothing is transposed through shared memory.
#pragma once

#include <hipjit/kernels/operands/heads.hpp>
#include <hipjit/kernels/operands/reducers.hpp>
#include <hipjit/kernels/warp/scan.hpp>

namespace hipjit::kernels {

/// What a scan gives its output for each item.
enum class Emit {
  inclusive,
  exclusive,
  steps,  ///< Both, through output.step(index, exclusive, inclusive).
};

/// Takes in one more item. At a head, the running value restarts from the initial one, if any.
template <class Reducer, class Item, class T>
HIPJIT_INLINE void advance(const Reducer& fold, const Item& item, bool is_head, T& before,
                           T& running) {
  if constexpr (Reducer::has_init) {
    before = either(is_head, fold.empty(), running);
    running = fold.append(before, item);
  } else if (is_head) {
    running = fold.lift(item);
  } else {
    running = fold.append(running, item);
  }
}

/// What a stretch of items passes on to later ones.
template <class T, bool is_segmented>
struct Carry {
  T value;
  unsigned has_head;

  static HIPJIT_INLINE Carry of(const T& value, bool has_head) {
    return {value, has_head ? 1U : 0U};
  }
};

template <class T>
struct Carry<T, false> {
  static constexpr unsigned has_head = 0;
  T value;

  static HIPJIT_INLINE Carry of(const T& value, bool) { return {value}; }
};

template <class Reducer>
struct JoinCarries {
  const Reducer& fold;

  template <class C>
  HIPJIT_INLINE C operator()(const C& a, const C& b) const {
    if (b.has_head != 0) return b;
    return C::of(fold(a.value, b.value), a.has_head != 0);
  }
};

/// One thread's part of a wave's items.
template <int run, int runs, class Item, class Reducer, bool is_segmented>
struct WaveScan {
  using T = typename Reducer::Value;
  using Total = Carry<T, is_segmented>;

  Item items[run * runs];
  unsigned heads[runs];
  /// For each run, the wave's items before it. The first lane's first run has none.
  Total before_run[runs];

  /// Returns the wave's total to every lane.
  HIPJIT_INLINE Total up(const Reducer& fold) {
    const JoinCarries<Reducer> join{fold};
    Total total{};
#pragma unroll
    for (int r = 0; r < runs; ++r) {
      T running = fold.lift(items[r * run]);
      if (Reducer::has_init && (heads[r] & 1) != 0) running = fold.finish(running);
#pragma unroll
      for (int i = 1; i < run; ++i) {
        T unused;
        advance(fold, items[r * run + i], (heads[r] >> i & 1) != 0, unused, running);
      }
      const LaneMask with_heads = is_segmented ? ballot(heads[r] != 0) : 0;
      const int last_head =
          is_segmented ? highest_bit((with_heads & (lanes_below() * 2 + 1)) | 1) : 0;
      running = wave_inclusive_scan(running, fold, lane_id() - last_head);

      const Total lanes_before =
          Total::of(shuffle_up(running, 1), (with_heads & lanes_below()) != 0);
      const Total whole = Total::of(shuffle(running, wave_size - 1), with_heads != 0);
      before_run[r] =
          r == 0 ? lanes_before : either(lane_id() == 0, total, join(total, lanes_before));
      total = r == 0 ? whole : join(total, whole);
    }
    return total;
  }

  /// Keeps narrow items four bytes to a register while the block waits.
  HIPJIT_INLINE void pack() {
    if constexpr (sizeof(Item) <= 2 && sizeof(items) % 4 == 0) {
      constexpr int per_word = 4 / sizeof(Item);
      using Bits = meta::Unsigned<sizeof(Item)>;
#pragma unroll
      for (int slot = 0; slot < run * runs; slot += per_word) {
        unsigned word = 0;
#pragma unroll
        for (int i = 0; i < per_word; ++i)
          word |= unsigned{bit_cast<Bits>(items[slot + i])} << (32 / per_word * i);
        forget(word);
#pragma unroll
        for (int i = 0; i < per_word; ++i)
          items[slot + i] = bit_cast<Item>(static_cast<Bits>(word >> (32 / per_word * i)));
      }
    }
  }

  /// `prefix` covers all that lies before the wave, unless `has_prefix` is false.
  template <Emit emit, class Output>
  HIPJIT_INLINE void down(const Reducer& fold, const Total& prefix, bool has_prefix,
                          const Share<run>& share, const Output& output) {
    const JoinCarries<Reducer> join{fold};
    T results[run * runs];
#pragma unroll
    for (int r = 0; r < runs; ++r) {
      T running = before_run[r].value;
      if (has_prefix)
        running = r == 0 && lane_id() == 0 ? prefix.value : join(prefix, before_run[r]).value;
#pragma unroll
      for (int i = 0; i < run; ++i) {
        const int slot = r * run + i;
        T before;
        advance(fold, items[slot], (heads[r] >> i & 1) != 0, before, running);
        if constexpr (emit == Emit::steps) {
          if (share.holds(slot)) output.step(share.base + share.offset(slot), before, running);
        } else {
          results[slot] = emit == Emit::inclusive ? running : before;
        }
      }
    }
    if constexpr (emit != Emit::steps) output.store(share, results);
  }
};

}  // namespace hipjit::kernels

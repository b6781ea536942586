// Reduce by key as a scan, for items too large to compact in shared memory. It
// runs over pairs: how many groups have begun, and the latest one's value so far. Where the count
// rises, a group has ended and the next begins.
#pragma once

#include <hipjit/kernels/operands/heads.hpp>
#include <hipjit/portable/tuple.hpp>

namespace hipjit::kernels {

template <class Pair, class Heads, class Values>
struct GroupItems {
  using Value = Pair;
  using T = typename Pair::second_type;

  Heads heads;
  Values values;

  HIPJIT_INLINE Pair load(Index index) const {
    return Pair(heads.is_head(index) ? 1 : 0, static_cast<T>(values.load(index)));
  }
  template <int run, int size>
  HIPJIT_INLINE void load(const Share<run>& share, Pair (&items)[size]) const {
    typename Values::Value own[size];
    unsigned masks[size / run];
    values.load(share, own);
    heads.mark(share, masks);
#pragma unroll
    for (int slot = 0; slot < size; ++slot)
      items[slot] = Pair(masks[slot / run] >> slot % run & 1, static_cast<T>(own[slot]));
  }
};

template <class Op>
struct JoinGroups {
  Op op;

  template <class Pair>
  HIPJIT_INLINE Pair operator()(Pair a, const Pair& b) const {
    Pair result(a.first + b.first, b.second);
    if (b.first == 0)
      result.second = static_cast<typename Pair::second_type>(op(a.second, b.second));
    return result;
  }
};

template <class Keys, class KeysOut, class ValuesOut, class CountOut>
struct GroupWriter {
  Keys keys;
  KeysOut keys_out;
  ValuesOut values_out;
  CountOut count_out;
  Index items;

  template <class Pair>
  HIPJIT_INLINE void step(Index index, const Pair& before, const Pair& after) const {
    if (after.first != before.first) {
      keys_out.store(Index{before.first}, keys.load(index));
      if (index > 0) values_out.store(Index{before.first} - 1, before.second);
    }
    if (index + 1 == items) finish(after);
  }

  template <class Pair>
  HIPJIT_INLINE void finish(const Pair& all) const {
    values_out.store(Index{all.first} - 1, all.second);
    count_out.store(Index{0}, Index{all.first});
  }
};

template <class Pair, class Heads, class Values>
HIPJIT_INLINE GroupItems<Pair, Heads, Values> make_group_items(const Heads& heads,
                                                               const Values& values) {
  return {heads, values};
}
template <class Op>
HIPJIT_INLINE JoinGroups<Op> make_join_groups(const Op& op) {
  return {op};
}
template <class Keys, class KeysOut, class ValuesOut, class CountOut>
HIPJIT_INLINE GroupWriter<Keys, KeysOut, ValuesOut, CountOut> make_group_writer(
    const Keys& keys, const KeysOut& keys_out, const ValuesOut& values_out,
    const CountOut& count_out, Index items) {
  return {keys, keys_out, values_out, count_out, items};
}

}  // namespace hipjit::kernels

// The tiles of a merge of two long ranges: where each starts, and how one thread merges it alone.
#pragma once

#include <hipjit/kernels/interface/merge.hpp>
#include <hipjit/kernels/operands/adaptors.hpp>
#include <hipjit/kernels/thread/merge.hpp>

namespace hipjit::kernels {

/// The items of A from a_first, followed by those of B from b_first.
struct MergeTile {
  Index a_first;
  Index b_first;
  int a_count;
  int count;

  template <class A, class B>
  HIPJIT_INLINE auto load(const A& a, const B& b, int index) const {
    using Item = hipjit::detail::Common<typename A::Value, typename B::Value>;
    if (index < a_count) return static_cast<Item>(a.load(a_first + index));
    return static_cast<Item>(b.load(b_first + (index - a_count)));
  }
  /// Choosing between two addresses takes a third of the instructions.
  template <class T>
  HIPJIT_INLINE T load(const Pointer<T>& a, const Pointer<T>& b, int index) const {
    const T* const from_a = opaque_address(a.address + a_first);
    const T* const from_b = opaque_address(b.address + (b_first - a_count));
    return (index < a_count ? from_a : from_b)[static_cast<unsigned>(index)];
  }
};

template <class A, class B, class Less>
struct MergeInput {
  A a;
  B b;
  Less less;
  Index a_count;
  Index b_count;
  int tile_length;

  HIPJIT_INLINE Index start(Index tile) const {
    return lesser(tile * tile_length, a_count + b_count);
  }
  /// Looks first at multiples of the tile length. All tiles share those items, so they are cached.
  HIPJIT_INLINE Index split(Index tile) const {
    const Index outputs = start(tile);
    const auto narrowed = [&](Index low, Index high, Index step) {
      const Index first = divide_up(low, step);
      const Index places = divide_up(high, step) - first;
      return step * (first + merge_path(places, places, places, [&](Index place, Index) {
                       const Index i = (first + place) * step;
                       return sorts_before(less, b.load(outputs - 1 - i), a.load(i));
                     }));
    };
    const Index low = greater_of<Index>(outputs - b_count, 0);
    const Index high = lesser(outputs, a_count);
    const Index bound = narrowed(low, high, tile_length);
    return narrowed(greater_of(low, bound - tile_length + 1), lesser(high, bound), 1);
  }
  HIPJIT_INLINE bool agree(Index tile, Index own, Index next) const {
    return own <= next && next - own <= start(tile + 1) - start(tile);
  }
  HIPJIT_INLINE MergeTile between(Index tile, Index own, Index next, bool is_sound) const {
    if (!is_sound) {
      own = lesser(start(tile), a_count);
      next = lesser(start(tile + 1), a_count);
    }
    return {own, start(tile) - own, static_cast<int>(next - own),
            static_cast<int>(start(tile + 1) - start(tile))};
  }
};

template <class A, class B, class Less>
HIPJIT_INLINE MergeInput<A, B, Less> make_merge_input(const A& a, const B& b, const Less& less,
                                                      Index a_count, Index b_count,
                                                      int tile_length) {
  return {a, b, less, a_count, b_count, tile_length};
}

/// Counts one block's vote. The last to vote says in splits[0] how many found a disagreement.
HIPJIT_INLINE void vote_on_splits(bool disagrees, unsigned long* votes, Index* splits) {
  const unsigned long vote = disagrees ? 1UL << 32 | 1 : 1;
  const unsigned long all = fetch_add(votes, vote) + vote;
  if (static_cast<unsigned>(all) != block_count()) return;
  splits[0] = static_cast<Index>(all >> 32);
  *votes = 0;
}

template <class Input>
HIPJIT_INLINE MergeTile tile_from(const Input& input, const Index* splits) {
  const Index tile = block_id();
  return input.between(tile, splits[tile], splits[tile + 1], splits[0] == 0);
}

template <class Input, class AValues, class BValues, class Keys, class Values>
template <const MergeAloneConfig& config>
HIPJIT_INLINE void MergeAlone<Input, AValues, BValues, Keys, Values>::execute() const {
  const MergeTile tile = splits ? tile_from(input, splits) : input.between(0, 0, 0, false);
  using Key = decltype(tile.load(input.a, input.b, 0));
  const auto step = [&](MergeRest& rest) HIPJIT_ALWAYS_INLINE {
    const auto a_key = static_cast<Key>(input.a.load(rest.a));
    const auto b_key = static_cast<Key>(input.b.load(rest.b));
    const bool is_from_b = sorts_before(input.less, b_key, a_key);
    keys_out.store(rest.a + rest.b, unguessed(is_from_b, b_key, a_key));
    if constexpr (!is_none<Values>) {
      using Value = decltype(tile.load(a_values, b_values, 0));
      const auto value = [&](bool of_b) {
        return MergeTile{rest.a, rest.b, of_b ? 0 : 1, 1}.load(a_values, b_values, 0);
      };
      values_out.store(rest.a + rest.b, sizeof(Value) <= 16
                                            ? unguessed(is_from_b, value(true), value(false))
                                            : value(is_from_b));
    }
    rest.a += 1 + mask_of(is_from_b);
    rest.b -= mask_of(is_from_b);
  };
  const auto copy = [&](const auto& keys, const auto& values, Index first, Index last,
                        Index shift) {
    for (Index i = first; i < last; ++i) {
      keys_out.store(i + shift, static_cast<Key>(keys.load(i)));
      if constexpr (!is_none<Values>)
        values_out.store(i + shift,
                         static_cast<decltype(tile.load(a_values, b_values, 0))>(values.load(i)));
    }
  };

  // Each step waits for the one before, so a core merges several parts of the tile at once.
  constexpr int parts = sizeof(Key) <= 16 ? config.most_parts : 1;
  MergeRest rests[parts];
  MergeRest left = {tile.a_first, tile.a_first + tile.a_count, tile.b_first,
                    tile.b_first + (tile.count - tile.a_count)};
#pragma unroll 1
  for (int part = 0; part < parts - 1; ++part) {
    const Index outputs = tile.count / parts;
    const Index from_a =
        merge_path(left.a_end - left.a, left.b_end - left.b, outputs, [&](Index a, Index b) {
          return sorts_before(input.less, static_cast<Key>(input.b.load(left.b + b)),
                              static_cast<Key>(input.a.load(left.a + a)));
        });
    rests[part] = {left.a, left.a + from_a, left.b, left.b + outputs - from_a};
    left.a += from_a;
    left.b += outputs - from_a;
  }
  rests[parts - 1] = left;
  if constexpr (parts > 1) {
    for (;;) {
      Index steps = tile.count;
      for (const MergeRest& rest : rests) steps = lesser(steps, rest.safe_steps());
      if (steps == 0) break;
#pragma unroll 1
      for (; steps > 0; --steps) {
#pragma unroll
        for (MergeRest& rest : rests) step(rest);
      }
    }
  }
#pragma unroll 1
  for (MergeRest rest : rests) {
    while (rest.safe_steps() > 0) step(rest);
    copy(input.a, a_values, rest.a, rest.a_end, rest.b);
    copy(input.b, b_values, rest.b, rest.b_end, rest.a_end);
  }
}

}  // namespace hipjit::kernels

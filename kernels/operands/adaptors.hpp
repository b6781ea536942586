// The iterators and operators that turn a map, a reduction or a selection into another algorithm.
#pragma once

#include <hipjit/kernels/operands/iterators.hpp>
#include <hipjit/portable/placeholders.hpp>

namespace hipjit::kernels {

/// Item 0 is step(item), and every other one step(the item before, item).
template <class Base, class Step>
struct Adjacent {
  using Item = typename Base::Value;
  using Value = decltype(meta::declval<const Step&>()(meta::declval<const Item&>()));

  Base base;
  Step step;

  HIPJIT_INLINE Value load(Index index) const {
    return index == 0 ? step(base.load(index)) : step(base.load(index - 1), base.load(index));
  }
  template <int run, int size>
  HIPJIT_INLINE void load(const Share<run>& share, Value (&items)[size]) const {
    Item own[size];
    base.load(share, own);
#pragma unroll
    for (int slot = 0; slot < size; slot += run) {
      const Index index = share.index(slot);
      const Item before = base.load(greater_of<Index>(index - 1, 0));
      items[slot] = index == 0 ? step(own[slot]) : step(before, own[slot]);
#pragma unroll
      for (int i = slot + 1; i < slot + run; ++i) items[i] = step(own[i - 1], own[i]);
    }
  }
  HIPJIT_INLINE void prefetch(Index first, int count) const { prefetch_from(base, first, count); }
};

template <class T, class Op>
struct Difference {
  template <class Item>
  using Own = meta::Plain<decltype(meta::declval<const Op&>()(meta::declval<const Item&>(),
                                                              meta::declval<const Item&>()))>;
  template <class Item>
  using Result = meta::If<is_none<T>, Own<Item>, T>;

  Op op;

  template <class Item>
  HIPJIT_INLINE Result<Item> operator()(const Item& first) const {
    return static_cast<Result<Item>>(first);
  }
  template <class Item>
  HIPJIT_INLINE Result<Item> operator()(const Item& before, const Item& item) const {
    return static_cast<Result<Item>>(op(item, before));
  }
};

template <class Equal>
struct FlagHead {
  Equal equal;

  template <class Item>
  HIPJIT_INLINE pair<Item, bool> operator()(const Item& first) const {
    return {first, true};
  }
  template <class Item>
  HIPJIT_INLINE pair<Item, bool> operator()(const Item& before, const Item& item) const {
    return {item, !equal(before, item)};
  }
};

/// A comparator as the sorts understand it: `less` and `greater` put NaNs above all numbers.
template <class Less, class A, class B>
HIPJIT_INLINE bool sorts_before(const Less& compare, const A& a, const B& b) {
  return static_cast<bool>(compare(a, b));
}
template <class T, class A, class B>
HIPJIT_INLINE bool sorts_before(const less<T>&, const A& a, const B& b) {
  return ordered_before(hipjit::detail::operand_as<T>(a), hipjit::detail::operand_as<T>(b));
}
template <class T, class A, class B>
HIPJIT_INLINE bool sorts_before(const greater<T>&, const A& a, const B& b) {
  return sorts_before(less<T>{}, b, a);
}

template <class Less>
struct Descent {
  Less less;

  template <class Item>
  HIPJIT_INLINE bool operator()(const Item&) const {
    return false;
  }
  template <class Item>
  HIPJIT_INLINE bool operator()(const Item& before, const Item& item) const {
    return sorts_before(less, item, before);
  }
};

template <class Predicate>
struct Flag {
  Predicate predicate;

  template <class Item>
  HIPJIT_INLINE pair<Item, bool> operator()(const Item& item) const {
    return {item, static_cast<bool>(predicate(item))};
  }
};

/// Calls `op` with one part of each of its operands.
template <int part, class Op>
struct OnPart {
  Op op;

  template <class... Tuples>
  HIPJIT_INLINE auto operator()(const Tuples&... tuples) const {
    return op(hipjit::get<part>(tuples)...);
  }
};

template <class Generator>
struct Nullary {
  Generator generator;

  HIPJIT_INLINE auto operator()(Index) const { return generator(); }
};

/// Item i is the base's item offset + i.
template <class Base>
struct Shifted {
  using Value = typename ValueOf<Base>::Type;

  Base base;
  Index offset;

  HIPJIT_INLINE Index moved(Index index) const { return index + offset; }
  template <int run, bool backward>
  HIPJIT_INLINE Share<run, backward> moved(Share<run, backward> share) const {
    share.base += offset;
    return share;
  }

  HIPJIT_INLINE Value load(Index index) const { return base.load(moved(index)); }
  HIPJIT_INLINE decltype(auto) at(Index index) const { return base.at(moved(index)); }
  template <class Part, int size>
  HIPJIT_INLINE void load(const Part& share, Value (&items)[size]) const {
    base.load(moved(share), items);
  }
  template <class Where, class What>
  HIPJIT_INLINE void store(const Where& where, const What& what) const {
    base.store(moved(where), what);
  }
};

/// An output for flags: where one is set, it copies that item from `input` to `output`.
template <class Input, class Output>
struct CopyWhere {
  Input input;
  Output output;

  HIPJIT_INLINE void store(Index index, bool flag) const {
    if (flag) output.store(index, input.load(index));
  }
  template <int run, int size>
  HIPJIT_INLINE void store(const Share<run>& share, const bool (&flags)[size]) const {
    // All loads come first, so that they overlap.
    typename Input::Value items[size] = {};
#pragma unroll
    for (int slot = 0; slot < size; ++slot) {
      if (flags[slot] && share.holds(slot)) items[slot] = input.load(share.index(slot));
    }
#pragma unroll
    for (int slot = 0; slot < size; ++slot) {
      if (flags[slot] && share.holds(slot)) output.store(share.index(slot), items[slot]);
    }
  }
};

/// Keeps the engine where the last item left it, so that consecutive items need no jump.
template <class Engine, class Distribution>
struct Random : Computed<Random<Engine, Distribution>, typename Distribution::result_type> {
  Engine first;
  Distribution distribution;
  Index start;
  mutable Engine engine = first;
  mutable Index next = -start;

  HIPJIT_INLINE auto at(Index index) const {
    if (index != next) {
      if (index < next) engine = first;
      engine.discard((index < next ? start + index : index - next) * distribution.draws(engine));
    }
    next = index + 1;
    return distribution(engine);
  }
};

template <class Base, class Op, class Output>
HIPJIT_INLINE auto make_differences(const Base& base, const Op& op, const Output&) {
  using Stored = typename ValueOf<Output>::Type;
  using T = meta::If<meta::part_count<Stored> == 0, Stored, None>;
  return Adjacent<Base, Difference<T, Op>>{base, {op}};
}
template <class Base, class Equal>
HIPJIT_INLINE Adjacent<Base, FlagHead<Equal>> make_flagged_heads(const Base& base,
                                                                 const Equal& equal) {
  return {base, {equal}};
}
template <class Base, class Less>
HIPJIT_INLINE Adjacent<Base, Descent<Less>> make_descents(const Base& base, const Less& less) {
  return {base, {less}};
}
template <class Base, class Predicate>
HIPJIT_INLINE Transform<Base, Flag<Predicate>> make_flagged(const Base& base,
                                                            const Predicate& predicate) {
  return {base, {predicate}};
}
template <class Flagged>
HIPJIT_INLINE Transform<Flagged, OnPart<1, identity<>>> make_flags_of(const Flagged& flagged) {
  return {flagged, {}};
}
template <class Op>
HIPJIT_INLINE OnPart<0, Op> make_on_keys(const Op& op) {
  return {op};
}
template <class Generator>
HIPJIT_INLINE Nullary<Generator> make_nullary(const Generator& generator) {
  return {generator};
}
template <class Base>
HIPJIT_INLINE Shifted<Base> make_shifted(const Base& base, Index offset) {
  return {base, offset};
}
template <class Input, class Output>
HIPJIT_INLINE CopyWhere<Input, Output> make_copy_where(const Input& input, const Output& output) {
  return {input, output};
}
template <class Engine, class Distribution>
HIPJIT_INLINE Random<Engine, Distribution> make_random(const Engine& engine,
                                                       const Distribution& distribution,
                                                       Index start) {
  return {{}, engine, distribution, start};
}

/// Gives the part of a tuple that `number` counts from 1, or None if there is no such part.
template <int number>
struct TuplePart {
  template <class Tuple>
  HIPJIT_INLINE auto operator()(const Tuple& parts) const {
    if constexpr (number <= meta::part_count<Tuple>) {
      return hipjit::get<number - 1>(parts);
    } else {
      return None{};
    }
  }
};
template <int number>
HIPJIT_INLINE TuplePart<number> make_part() {
  return {};
}

/// Counts from 1, as `_1` does.
template <int number>
HIPJIT_INLINE placeholders::Argument<number - 1> make_argument() {
  return {};
}
template <class T>
HIPJIT_INLINE placeholders::Literal<T> make_literal(const T& value) {
  return {value};
}
template <class Op, class Only>
HIPJIT_INLINE placeholders::Unary<Op, Only> make_unary(const Op& op, const Only& only) {
  return {op, only};
}
template <class Op, class Left, class Right>
HIPJIT_INLINE placeholders::Binary<Op, Left, Right> make_binary(const Op& op, const Left& left,
                                                                const Right& right) {
  return {op, left, right};
}

}  // namespace hipjit::kernels

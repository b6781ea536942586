// What a reduction does with its items. Every reducer has:
//
//   Value                          the accumulator
//   lift(item, position)           an item as a Value; `position` counts from its range's start
//   append(value, item, position)  the same as (value, lift(item, position)), for a later item
//   (a, b)                         two Values combined
//   finish(value), empty()         the result of a range with and without items
#pragma once

#include <hipjit/kernels/operands/bulky.hpp>
#include <hipjit/kernels/operands/iterators.hpp>
#include <hipjit/portable/functional.hpp>

namespace hipjit::kernels {

/// `Init` is None if there is no initial value.
template <class T, class Op, class Init>
struct Fold {
  using Value = T;
  static constexpr bool has_init = !is_none<Init>;

  Op op;
  Init init;

  template <class Item>
  HIPJIT_INLINE T lift(const Item& item, Index = 0) const {
    return static_cast<T>(item);
  }
  template <class Item>
  HIPJIT_INLINE T append(const T& value, const Item& item, Index = 0) const {
    return (*this)(value, lift(item));
  }
  /// `a` is a copy, so that an operator may change it and return it.
  HIPJIT_INLINE T operator()(T a, const T& b) const { return static_cast<T>(op(a, b)); }

  HIPJIT_INLINE T finish(const T& value) const {
    if constexpr (has_init) {
      return (*this)(empty(), value);
    } else {
      return value;
    }
  }
  HIPJIT_INLINE T empty() const {
    if constexpr (has_init) {
      return static_cast<T>(init);
    } else {
      return T{};
    }
  }
};

template <class Less>
inline constexpr bool is_builtin_order = false;
template <class T>
inline constexpr bool is_builtin_order<less<T>> = true;
template <class T>
inline constexpr bool is_builtin_order<greater<T>> = true;

/// Finds the first least or greatest item and its position, as a pair. Under a built-in order that
/// is the first NaN, if there is one. An empty range has position -1.
template <class Pair, class Less, bool wants_greatest>
struct Extreme {
  using Value = Pair;
  using T = typename Pair::first_type;
  using Position = typename Pair::second_type;
  static constexpr bool has_init = false;

  Less less;

  HIPJIT_INLINE bool beats(const T& challenger, const T& holder) const {
    if constexpr (meta::is_float<T> && meta::same<Less, hipjit::less<>>) {
      // Two comparisons and no branch: the first also holds if either is a NaN.
      return !(wants_greatest ? challenger <= holder : holder <= challenger) & !is_nan(holder);
    } else {
      const bool is_better = wants_greatest ? less(holder, challenger) : less(challenger, holder);
      return is_better || (is_builtin_order<Less> && is_nan(challenger) && !is_nan(holder));
    }
  }

  template <class Item>
  HIPJIT_INLINE Pair lift(const Item& item, Index position) const {
    return {static_cast<T>(item), static_cast<Position>(position)};
  }
  template <class Item>
  HIPJIT_INLINE Pair append(const Pair& value, const Item& item, Index position) const {
    const Pair other = lift(item, position);
    return either(beats(other.first, value.first), other, value);
  }
  HIPJIT_INLINE Pair operator()(const Pair& a, const Pair& b) const {
    return either(beats(b.first, a.first) | (!beats(a.first, b.first) & (b.second < a.second)), b,
                  a);
  }
  HIPJIT_INLINE Pair finish(const Pair& value) const { return value; }
  HIPJIT_INLINE Pair empty() const { return {T{}, -1}; }
};

/// Reduces what `Reducer` has already lifted.
template <class Reducer>
struct OfPartials : Reducer {
  using Value = typename Reducer::Value;

  HIPJIT_INLINE Value lift(const Value& partial, Index) const { return partial; }
  HIPJIT_INLINE Value append(const Value& value, const Value& partial, Index) const {
    return (*this)(value, partial);
  }
};

template <class T>
HIPJIT_INLINE T make_zero() {
  return T{};
}
template <class Reducer>
HIPJIT_INLINE auto make_empty_results(const Reducer& reducer) {
  return make_constant(reducer.empty());
}
template <class T, class Op, class Init>
HIPJIT_INLINE auto make_fold(const Op& op, const Init& init) {
  return FitToSize<Fold<T, Op, Init>>{Fold<T, Op, Init>{op, init}};
}
template <class Pair, class Less>
HIPJIT_INLINE auto make_least(const Less& less) {
  return FitToSize<Extreme<Pair, Less, false>>{Extreme<Pair, Less, false>{less}};
}
template <class Pair, class Less>
HIPJIT_INLINE auto make_greatest(const Less& less) {
  return FitToSize<Extreme<Pair, Less, true>>{Extreme<Pair, Less, true>{less}};
}

}  // namespace hipjit::kernels

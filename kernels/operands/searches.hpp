// Searches: two as reducers, and the binary one as an operator.
#pragma once

#include <hipjit/kernels/operands/adaptors.hpp>
#include <hipjit/kernels/operands/reducers.hpp>

namespace hipjit::kernels {

/// The position of the first flag that is set, or all ones.
struct FirstSet {
  using Value = unsigned;

  HIPJIT_INLINE Value lift(bool flag, Index position) const {
    return flag ? static_cast<Value>(position) : empty();
  }
  HIPJIT_INLINE Value append(Value value, bool flag, Index position) const {
    return lesser(value, lift(flag, position));
  }
  HIPJIT_INLINE Value operator()(Value a, Value b) const { return lesser(a, b); }
  HIPJIT_INLINE Value finish(Value value) const { return value; }
  HIPJIT_INLINE Value empty() const { return ~0U; }
};

/// Two reductions of the same items.
template <class A, class B>
struct Both {
  using Value = pair<typename A::Value, typename B::Value>;
  static constexpr bool has_init = false;

  A a;
  B b;

  template <class Item>
  HIPJIT_INLINE Value lift(const Item& item, Index position) const {
    return {a.lift(item, position), b.lift(item, position)};
  }
  template <class Item>
  HIPJIT_INLINE Value append(const Value& value, const Item& item, Index position) const {
    return {a.append(value.first, item, position), b.append(value.second, item, position)};
  }
  HIPJIT_INLINE Value operator()(const Value& x, const Value& y) const {
    return {a(x.first, y.first), b(x.second, y.second)};
  }
  HIPJIT_INLINE Value finish(const Value& value) const { return value; }
  HIPJIT_INLINE Value empty() const { return {a.empty(), b.empty()}; }
};

enum class Bound { lower, upper, presence };

template <Bound bound, class Sorted, class Less>
struct BinarySearch {
  Sorted sorted;
  Index length;
  Less less;

  template <class T>
  HIPJIT_INLINE bool is_passed(Index index, const T& value) const {
    const auto item = sorted.load(index);
    if constexpr (bound == Bound::upper) {
      return !sorts_before(less, value, item);
    } else {
      return sorts_before(less, item, value);
    }
  }

  template <class T, int size>
  HIPJIT_INLINE void each(const T (&values)[size], Index (&firsts)[size]) const {
    each_between(values, 0, length, firsts);
  }

  /// For values whose bounds are known to lie from `low` to `high`. The number of steps depends on
  /// those alone, so no lane waits and no branch is guessed. The searches take each step together,
  /// so that their loads overlap.
  template <class T, int size>
  HIPJIT_INLINE void each_between(const T (&values)[size], Index low, Index high,
                                  Index (&firsts)[size]) const {
    for (Index& first : firsts) first = low;
#pragma unroll 1
    for (Index places = high - low + 1; places > 1; places -= places >> 1) {
#pragma unroll
      for (int i = 0; i < size; ++i) {
        const Index middle = firsts[i] + (places >> 1);
        firsts[i] = unguessed(is_passed(middle - 1, values[i]), middle, firsts[i]);
      }
    }
    if constexpr (bound == Bound::presence) {
      for (int i = 0; i < size; ++i)
        firsts[i] =
            firsts[i] < length && !sorts_before(less, values[i], sorted.load(firsts[i])) ? 1 : 0;
    }
  }

  template <class T>
  HIPJIT_INLINE Index operator()(const T& value) const {
    const T values[] = {value};
    Index found[1];
    each(values, found);
    return found[0];
  }
};

template <Bound bound, class Sorted, class Less>
inline constexpr bool takes_batches<BinarySearch<bound, Sorted, Less>> = true;

HIPJIT_INLINE FirstSet make_first_set() { return {}; }

template <class Pair, class Less>
HIPJIT_INLINE auto make_extrema(const Less& less) {
  using Extrema = Both<Extreme<Pair, Less, false>, Extreme<Pair, Less, true>>;
  return FitToSize<Extrema>{Extrema{{less}, {less}}};
}

template <class Sorted, class Less>
HIPJIT_INLINE auto make_lower_bound(const Sorted& sorted, Index length, const Less& less) {
  return BinarySearch<Bound::lower, Sorted, Less>{sorted, length, less};
}
template <class Sorted, class Less>
HIPJIT_INLINE auto make_upper_bound(const Sorted& sorted, Index length, const Less& less) {
  return BinarySearch<Bound::upper, Sorted, Less>{sorted, length, less};
}
template <class Sorted, class Less>
HIPJIT_INLINE auto make_binary_search(const Sorted& sorted, Index length, const Less& less) {
  return BinarySearch<Bound::presence, Sorted, Less>{sorted, length, less};
}

}  // namespace hipjit::kernels

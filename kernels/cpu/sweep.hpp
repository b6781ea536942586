// Reduces a range with one thread: a CPU core, or a lane that has a short segment to itself.
#pragma once

#include <hipjit/kernels/operands/encoding.hpp>
#include <hipjit/kernels/operands/reducers.hpp>

namespace hipjit::kernels {

/// Reduces the items at positions [first, last) of the range that starts at `origin`; first < last.
/// A commutative reduction keeps `Shape::run` totals side by side, which become a CPU's vectors.
template <class Shape, class Input, class Reducer>
HIPJIT_INLINE auto sweep_thread(const Input& input, const Reducer& reducer, Index origin,
                                Index first, Index last) {
  constexpr int lanes = Shape::run;
  auto total = reducer.lift(input.load(origin + first), first);
  Index at = first + 1;
  if constexpr (Shape::is_commutative && lanes > 1) {
    if (last - at >= 2 * lanes) {
      decltype(total) totals[lanes];
      for (int i = 0; i < lanes; ++i) totals[i] = reducer.lift(input.load(origin + at + i), at + i);
#ifdef __clang__
// Vectors belong across the totals. Along this loop, they would need gathers.
#pragma clang loop vectorize(disable) interleave(disable)
#endif
      for (at += lanes; at + lanes <= last; at += lanes) {
        for (int i = 0; i < lanes; ++i)
          totals[i] = reducer.append(totals[i], input.load(origin + at + i), at + i);
      }
      for (int i = 0; i < lanes; ++i) total = reducer(total, totals[i]);
    }
  }
  for (; at < last; ++at) total = reducer.append(total, input.load(origin + at), at);
  return total;
}

/// The same on a CPU core. Reducers that look for one item overload it: they first find the step
/// that holds the item, with a loop that need not know positions.
template <class Shape, class Input, class Reducer>
HIPJIT_INLINE auto sweep_core(const Input& input, const Reducer& reducer, Index origin, Index first,
                              Index last) {
  return sweep_thread<Shape>(input, reducer, origin, first, last);
}

inline constexpr int k_search_step = 256;

template <class Reducer>
inline constexpr bool has_encoded_order = false;
template <class T, class Position, bool wants_greatest>
inline constexpr bool has_encoded_order<Extreme<pair<T, Position>, less<>, wants_greatest>> =
    (meta::is_integer<T> || meta::is_float<T>) && sizeof(T) <= 8;

template <class Shape, class Input, class Pair, class Less, bool wants_greatest>
HIPJIT_INLINE Pair sweep_core(const Input& input,
                              const Extreme<Pair, Less, wants_greatest>& reducer, Index origin,
                              Index first, Index last) {
  if constexpr (has_encoded_order<Extreme<Pair, Less, wants_greatest>>) {
    using T = typename Pair::first_type;
    // The item wanted has the least of these.
    const auto rank = [&](Index at) HIPJIT_ALWAYS_INLINE {
      const auto item = static_cast<T>(input.load(origin + at));
      return static_cast<BitsOf<T>>(is_nan(item)     ? 0
                                    : wants_greatest ? ~encode(item)
                                                     : encode(item));
    };
    auto least = rank(first);
    Index found = first;
    for (; first < last; first += k_search_step) {
      auto own = least;
      const Index end = lesser(first + k_search_step, last);
      for (Index at = first; at < end; ++at) own = lesser(own, rank(at));
      found = own < least ? first : found;
      least = own;
    }
    while (found + 1 < last && rank(found) != least) ++found;
    return reducer.lift(input.load(origin + found), found);
  } else {
    return sweep_thread<Shape>(input, reducer, origin, first, last);
  }
}

}  // namespace hipjit::kernels

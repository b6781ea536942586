// Operators built from other operators.
#pragma once

#include <hipjit/kernels/platform/wave.hpp>
#include <hipjit/portable/functional.hpp>

namespace hipjit::kernels {

/// Calls `op` with the parts of a tuple.
template <class Op>
struct ZipFunction {
  Op op;

  template <class Tuple>
  HIPJIT_INLINE decltype(auto) operator()(Tuple&& parts) const {
    return hipjit::detail::spread(parts, op);
  }
};

/// Calls `op` with its two operands the other way round.
template <class Op>
struct Swapped {
  Op op;

  template <class A, class B>
  HIPJIT_INLINE auto operator()(const A& a, const B& b) const {
    return op(b, a);
  }
};

/// One key of `by(...)`.
template <class Op, bool is_descending>
struct SortKey {
  static constexpr bool descending = is_descending;

  Op key;

  template <class T>
  HIPJIT_INLINE bool before(const T& a, const T& b) const {
    return descending ? ordered_before(key(b), key(a)) : ordered_before(key(a), key(b));
  }
};

/// Compares by its SortKeys, the first being the most significant.
template <class... Keys>
struct By {
  tuple<Keys...> keys;

  template <meta::Size index = 0, class T>
  HIPJIT_INLINE bool operator()(const T& a, const T& b) const {
    const auto& key = get<index>(keys);
    if constexpr (index + 1 == sizeof...(Keys)) {
      return key.before(a, b);
    } else {
      return key.before(a, b) || (!key.before(b, a) && operator()<index + 1>(a, b));
    }
  }
};

template <class Op>
HIPJIT_INLINE ZipFunction<Op> make_zip_function(const Op& op) {
  return {op};
}
template <class Op>
HIPJIT_INLINE Swapped<Op> make_swapped(const Op& op) {
  return {op};
}
template <class Op>
HIPJIT_INLINE SortKey<Op, false> make_ascending(const Op& key) {
  return {key};
}
template <class Op>
HIPJIT_INLINE SortKey<Op, true> make_descending(const Op& key) {
  return {key};
}
template <class... Keys>
HIPJIT_INLINE By<Keys...> make_by(const Keys&... keys) {
  return {{keys...}};
}

}  // namespace hipjit::kernels

// Finds the operators that a user has given an enum, which would otherwise pass for its integer.
#pragma once

#include <hipjit/portable/functional.hpp>

namespace hipjit::detail {

/// Has bit `1 << op` for each Builtin `op`.
using OperatorSet = unsigned;

namespace enum_probes {

/// Converts to nothing else, so that no class's operator takes it.
template <class Enum>
struct Exactly {
  template <class T, meta::Require<meta::same<T, Enum>> = 0>
  HIPJIT_PORTABLE operator T() const;
};

HIPJIT_PORTABLE void takes_number(double);
template <class Enum, class = void>
inline constexpr bool is_scoped = true;
template <class Enum>
inline constexpr bool is_scoped<Enum, decltype(enum_probes::takes_number(Enum()))> = false;

// Called by its name, an operator is never the built-in one. A scoped enum has no built-in
// arithmetic, so there any that works is its own, even a template.
#define HIPJIT_OWN(name, symbol, is_arithmetic)                                                    \
  template <class... Xs>                                                                           \
  HIPJIT_PORTABLE constexpr auto calls_##name(int, Xs... xs)                                       \
      -> decltype(void(operator symbol(xs...)), true) {                                            \
    return ((void)xs, ..., true);                                                                  \
  }                                                                                                \
  template <class... Xs>                                                                           \
  HIPJIT_PORTABLE constexpr bool calls_##name(long, Xs...) {                                       \
    return false;                                                                                  \
  }                                                                                                \
  template <class Enum>                                                                            \
  HIPJIT_PORTABLE constexpr auto works_##name(int, Enum x) -> decltype(void(x symbol x), true) {   \
    return (void)x, true;                                                                          \
  }                                                                                                \
  template <class Enum>                                                                            \
  HIPJIT_PORTABLE constexpr bool works_##name(long, Enum) {                                        \
    return false;                                                                                  \
  }                                                                                                \
  template <class Enum>                                                                            \
  HIPJIT_PORTABLE constexpr OperatorSet own_##name(Exactly<Enum> x) {                              \
    const bool is_own = calls_##name(0, x, x) || calls_##name(0, x, 0) || calls_##name(0, 0, x) || \
                        calls_##name(0, x) ||                                                      \
                        ((is_arithmetic) && is_scoped<Enum> && works_##name(0, Enum()));           \
    return is_own ? 1U << static_cast<int>(Builtin::name) : 0;                                     \
  }
// clang-format off
#define HIPJIT_ENUM_OPERATORS(X) \
  X(less, <, false) X(greater, >, false) X(less_equal, <=, false) X(greater_equal, >=, false) \
  X(equal_to, ==, false) X(not_equal_to, !=, false) X(plus, +, true) X(minus, -, true) \
  X(multiplies, *, true) X(divides, /, true) X(modulus, %, true) X(bit_and, &, true) \
  X(bit_or, |, true) X(bit_xor, ^, true)
// clang-format on
// NOLINTNEXTLINE(bugprone-invalid-enum-default-initialization): the values are never used.
HIPJIT_ENUM_OPERATORS(HIPJIT_OWN)
#undef HIPJIT_OWN

template <class Enum, class = void>
inline constexpr bool has_three_way = false;
#ifdef __cpp_impl_three_way_comparison
template <class Enum>
inline constexpr bool
    has_three_way<Enum, decltype(void(operator<=>(Exactly<Enum>(), Exactly<Enum>())))> = true;
#endif

}  // namespace enum_probes

inline constexpr OperatorSet k_order_operators =
    1U << static_cast<int>(Builtin::less) | 1U << static_cast<int>(Builtin::greater) |
    1U << static_cast<int>(Builtin::less_equal) | 1U << static_cast<int>(Builtin::greater_equal);

}  // namespace hipjit::detail

namespace hipjit::meta {

/// Whether T is an enum that `<` orders as its integer.
template <class T, bool = __is_enum(T)>
inline constexpr bool is_plain_enum = false;
template <class T>
inline constexpr bool is_plain_enum<T, true> =
    detail::enum_probes::works_less(0, T()) &&
    detail::enum_probes::own_less(detail::enum_probes::Exactly<T>()) == 0;

}  // namespace hipjit::meta

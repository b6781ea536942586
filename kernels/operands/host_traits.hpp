// The common parts of <type_traits> and <utility>, for lambdas and shared code. NVRTC has no
// standard library, and the host's cannot be embedded.
#pragma once

#include <hipjit/portable/traits.hpp>

namespace hipjit_host::hipjit_traits {

namespace meta = ::hipjit::meta;

template <class T, T constant>
struct integral_constant {
  using value_type = T;
  using type = integral_constant;
  static constexpr T value = constant;
  HIPJIT_PORTABLE constexpr operator T() const { return constant; }
};
template <bool constant>
using bool_constant = integral_constant<bool, constant>;
using true_type = bool_constant<true>;
using false_type = bool_constant<false>;

template <class T>
struct Result {
  using type = T;
};

template <class T>
struct remove_reference : Result<T> {};
template <class T>
struct remove_reference<T&> : Result<T> {};
template <class T>
struct remove_reference<T&&> : Result<T> {};
template <class T>
struct remove_const : Result<T> {};
template <class T>
struct remove_const<const T> : Result<T> {};
template <class T>
struct remove_cv : remove_const<T> {};
template <class T>
struct remove_cv<volatile T> : remove_const<T> {};
template <class T>
struct decay {
  template <class Value>
  static HIPJIT_PORTABLE Value by_value(Value);
  using type = decltype(by_value(meta::declval<T>()));
};

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name.
#define HIPJIT_TRANSFORMATION(name) \
  template <class T>                \
  using name##_t = typename name<T>::type;
// NOLINTEND(bugprone-macro-parentheses)
HIPJIT_TRANSFORMATION(remove_reference)
HIPJIT_TRANSFORMATION(remove_const)
HIPJIT_TRANSFORMATION(remove_cv)
HIPJIT_TRANSFORMATION(decay)
#undef HIPJIT_TRANSFORMATION

#define HIPJIT_PROPERTY(name, ...)                             \
  template <class Qualified, class T = remove_cv_t<Qualified>> \
  inline constexpr bool name##_v = __VA_ARGS__;                \
  template <class T>                                           \
  struct name : bool_constant<name##_v<T>> {};
HIPJIT_PROPERTY(is_integral, meta::is_integer<T>)
HIPJIT_PROPERTY(is_floating_point, meta::one_of<T, float, double>)
HIPJIT_PROPERTY(is_arithmetic, meta::is_arithmetic<T>)
HIPJIT_PROPERTY(is_signed, meta::is_signed_integer<T> || is_floating_point_v<T>)
HIPJIT_PROPERTY(is_unsigned, meta::is_integer<T> && !meta::is_signed_integer<T>)
HIPJIT_PROPERTY(is_enum, __is_enum(T))
#undef HIPJIT_PROPERTY

template <class A, class B>
inline constexpr bool is_same_v = meta::same<A, B>;
template <class A, class B>
struct is_same : bool_constant<meta::same<A, B>> {};

template <bool condition, class Then, class Else>
using conditional_t = meta::If<condition, Then, Else>;
template <bool condition, class Then, class Else>
struct conditional : Result<conditional_t<condition, Then, Else>> {};

template <bool condition, class T = void>
struct enable_if {};
template <class T>
struct enable_if<true, T> : Result<T> {};
template <bool condition, class T = void>
using enable_if_t = typename enable_if<condition, T>::type;

template <class A, class B>
using common_type_t = decay_t<decltype(true ? meta::declval<A>() : meta::declval<B>())>;
template <class A, class B>
struct common_type : Result<common_type_t<A, B>> {};

template <class...>
using void_t = void;

using meta::declval;

template <class T>
HIPJIT_PORTABLE constexpr remove_reference_t<T>&& move(T&& value) {
  return static_cast<remove_reference_t<T>&&>(value);
}
template <class T>
HIPJIT_PORTABLE constexpr T&& forward(remove_reference_t<T>& value) {
  return static_cast<T&&>(value);
}
template <class T>
HIPJIT_PORTABLE constexpr void swap(T& a, T& b) noexcept {
  const T first = a;
  a = b;
  b = first;
}

}  // namespace hipjit_host::hipjit_traits

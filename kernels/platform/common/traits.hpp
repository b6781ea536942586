// The few type traits that the preludes need, since they include no standard header.
#pragma once

namespace hipjit {
namespace platform {

template <bool condition, class Type>
struct EnableIf {};
template <class Type>
struct EnableIf<true, Type> {
  using type = Type;
};
template <bool condition, class Type>
using If = typename EnableIf<condition, Type>::type;

template <class Left, class Right>
struct Same {
  static constexpr bool value = false;
};
template <class Type>
struct Same<Type, Type> {
  static constexpr bool value = true;
};

}  // namespace platform
}  // namespace hipjit

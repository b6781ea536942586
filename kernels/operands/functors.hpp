// The user's shared functors as operators, whose calls are all const.
#pragma once

#include <hipjit/kernels/platform/basics.hpp>

namespace hipjit::kernels {

/// The library takes `long long` for `long`, and `char` for `signed char`. A reference to one does
/// not bind to the other, so these give an item its other name.
template <class T>
HIPJIT_INLINE T& respelled(T& item) {
  return item;
}
HIPJIT_INLINE long long& respelled(long& item) { return reinterpret_cast<long long&>(item); }
HIPJIT_INLINE unsigned long long& respelled(unsigned long& item) {
  return reinterpret_cast<unsigned long long&>(item);
}
HIPJIT_INLINE char& respelled(signed char& item) { return reinterpret_cast<char&>(item); }

template <class Void, class Own, class... Xs>
inline constexpr bool can_call = false;
template <class Own, class... Xs>
inline constexpr bool
    can_call<decltype(void(meta::declval<Own&>()(meta::declval<Xs&>()...))), Own, Xs...> = true;

/// As in Thrust, each thread has a copy, and may call one that is not const.
template <class Own>
struct Functor {
  mutable Own own;

  template <class... Xs>
  HIPJIT_INLINE decltype(auto) operator()(Xs&&... xs) const {
    if constexpr (can_call<void, Own, Xs...>) {
      return own(xs...);
    } else {
      return own(respelled(xs)...);
    }
  }
};

template <class Own>
HIPJIT_INLINE Functor<Own> make_functor(const Own& own) {
  return {own};
}
/// Has an operator's text parsed where the types of its operands are not known.
template <class Op>
HIPJIT_INLINE auto make_never_called(const Op&) {
  return [](Index) {};
}
/// One without members needs no kernel argument.
template <class Own>
HIPJIT_INLINE Functor<Own> make_empty_functor() {
  alignas(Own) const char byte = 0;
  return {reinterpret_cast<const Own&>(byte)};
}

}  // namespace hipjit::kernels

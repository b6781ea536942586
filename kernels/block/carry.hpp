// What a stretch of items passes on to later ones in a scan.
#pragma once

#include <hipjit/kernels/platform/wave.hpp>

namespace hipjit::kernels {

/// In a segmented scan, `value` covers only the items from the last head on.
template <class T, bool is_segmented = false>
struct Carry {
  T value;
  unsigned has_head;

  static HIPJIT_INLINE Carry of(const T& value, bool has_head) {
    return {value, has_head ? 1U : 0U};
  }
};

template <class T>
struct Carry<T, false> {
  static constexpr unsigned has_head = 0;
  T value;

  static HIPJIT_INLINE Carry of(const T& value, bool) { return {value}; }
};

template <class Op>
struct JoinCarries {
  const Op& op;

  template <class C>
  HIPJIT_INLINE C operator()(const C& a, const C& b) const {
    if (b.has_head != 0) return b;
    return C::of(op(a.value, b.value), a.has_head != 0);
  }
};

}  // namespace hipjit::kernels

// The iterators that only sorts need.
#pragma once

#include <hipjit/kernels/operands/iterators.hpp>
#include <hipjit/kernels/platform/sorting.hpp>

namespace hipjit::kernels::sort {

/// Memory whose items are aligned to `width`, which may be more than their type promises.
template <class T, int width>
struct Array {
  using Value = T;
  using Word = Access<width>;
  static constexpr int words = sizeof(T) / width;

  struct alignas(width) __attribute__((may_alias)) Aligned {
    T item;
  };

  T* address;

  HIPJIT_INLINE T load(Index index) const {
    const Aligned loaded = reinterpret_cast<const Aligned*>(address)[index];
    return loaded.item;
  }
  template <class From>
  HIPJIT_INLINE void store(Index index, const From& value) const {
    reinterpret_cast<Aligned*>(address)[index] = {static_cast<T>(value)};
  }
};

template <class Iterator>
inline constexpr bool is_array = false;
template <class T, int width>
inline constexpr bool is_array<Array<T, width>> = true;

/// As the input of an argsort's values: how far each item lies from `origin`, its segment's start.
struct Positions {
  Index origin = 0;
  HIPJIT_INLINE Index load(Index index) const { return index - origin; }
};

template <class Iterator>
inline constexpr bool only_stores = meta::same<Iterator, Discard>;

template <class Iterator>
struct Advanced {
  const Iterator& iterator;
  Index begin;

  HIPJIT_INLINE auto load(Index offset) const { return iterator.load(begin + offset); }
  template <class T>
  HIPJIT_INLINE void store(Index offset, const T& item) const {
    iterator.store(begin + offset, item);
  }
};

/// An iterator from some item on. Offsets into an array then need no 64-bit arithmetic.
template <class Iterator>
HIPJIT_INLINE Advanced<Iterator> advanced(const Iterator& iterator, Index begin) {
  return {iterator, begin};
}
template <class T, int width>
HIPJIT_INLINE Array<T, width> advanced(const Array<T, width>& array, Index begin) {
  return {opaque_address(array.address + begin)};
}

template <class T, int width>
HIPJIT_INLINE Array<T, width> either(bool first, Array<T, width> a, Array<T, width> b) {
  return {first ? a.address : b.address};
}
template <class A, class B>
HIPJIT_INLINE pair<A, B> either(bool first, const pair<A, B>& a, const pair<A, B>& b) {
  return {either(first, a.first, b.first), either(first, a.second, b.second)};
}

/// Calls `use` with the iterator chosen. Where both are of one type its code is generated once.
template <class A, class B, class Use>
HIPJIT_INLINE void with_either(bool first, const A& a, const B& b, const Use& use) {
  if constexpr (meta::same<A, B>) {
    use(either(first, a, b));
  } else if (first) {
    use(a);
  } else {
    use(b);
  }
}

}  // namespace hipjit::kernels::sort

namespace hipjit::kernels {

HIPJIT_INLINE sort::Positions make_positions() { return {}; }

}  // namespace hipjit::kernels

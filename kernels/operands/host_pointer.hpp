// device_ptr as shared code sees it on a device, where its references are real ones.
#pragma once

#include <hipjit/portable/iterators.hpp>

namespace hipjit {

/// Has the bytes of the host's class, of which a device needs only the address.
template <class T>
class device_ptr {
 public:
  using element_type = T;
  using value_type = meta::Plain<T>;
  using difference_type = long;
  using pointer = device_ptr;
  using reference = T&;

  device_ptr() = default;
  HIPJIT_PORTABLE explicit device_ptr(T* raw) : m_raw(raw) {}
  HIPJIT_PORTABLE operator device_ptr<const T>() const { return device_ptr<const T>(m_raw); }

  HIPJIT_PORTABLE T* get() const { return m_raw; }
  HIPJIT_PORTABLE explicit operator bool() const { return m_raw != nullptr; }
  HIPJIT_PORTABLE T& operator*() const { return *m_raw; }
  HIPJIT_PORTABLE T& operator[](long index) const { return m_raw[index]; }

  HIPJIT_PORTABLE device_ptr& operator+=(long count) {
    m_raw += count;
    return *this;
  }
  HIPJIT_PORTABLE device_ptr& operator-=(long count) { return *this += -count; }
  HIPJIT_PORTABLE device_ptr& operator++() { return *this += 1; }
  HIPJIT_PORTABLE device_ptr& operator--() { return *this -= 1; }
  HIPJIT_PORTABLE device_ptr operator++(int) { return ++*this - 1; }
  HIPJIT_PORTABLE device_ptr operator--(int) { return --*this + 1; }

  friend HIPJIT_PORTABLE device_ptr operator+(device_ptr at, long count) { return at += count; }
  friend HIPJIT_PORTABLE device_ptr operator+(long count, device_ptr at) { return at += count; }
  friend HIPJIT_PORTABLE device_ptr operator-(device_ptr at, long count) { return at -= count; }
#define HIPJIT_BETWEEN(symbol)                                              \
  friend HIPJIT_PORTABLE auto operator symbol(device_ptr a, device_ptr b) { \
    return a.m_raw symbol b.m_raw;                                          \
  }
  HIPJIT_BETWEEN(-)
  HIPJIT_BETWEEN(==)
  HIPJIT_BETWEEN(!=)
  HIPJIT_BETWEEN(<)
  HIPJIT_BETWEEN(>)
  HIPJIT_BETWEEN(<=)
  HIPJIT_BETWEEN(>=)
#undef HIPJIT_BETWEEN

 private:
  T* m_raw = nullptr;
  unsigned long m_device_and_extent[3] = {};
};

template <class T>
HIPJIT_PORTABLE device_ptr<T> device_pointer_cast(T* raw) {
  return device_ptr<T>(raw);
}
template <class Pointer>
HIPJIT_PORTABLE auto* raw_pointer_cast(Pointer pointer) {
  return &*pointer;
}
template <class T>
HIPJIT_PORTABLE T& raw_reference_cast(T& reference) {
  return reference;
}

template <class Iterator>
HIPJIT_PORTABLE long distance(Iterator first, Iterator last) {
  return last - first;
}
template <class Iterator>
HIPJIT_PORTABLE void advance(Iterator& at, long count) {
  at += count;
}

template <class Tuple>
struct tuple_size {
  static constexpr meta::Size value = meta::part_count<meta::Plain<Tuple>>;
};
template <meta::Size index, class Tuple>
struct tuple_element {
  using type = meta::Plain<decltype(get<index>(meta::declval<Tuple&>()))>;
};

}  // namespace hipjit

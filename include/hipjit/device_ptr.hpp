// Typed pointers into device memory, which host code can step through, read and write.
#pragma once

#include <hipjit/device.hpp>
#include <hipjit/portable/functional.hpp>

#include <cstddef>
#include <iterator>
#include <type_traits>

namespace hipjit {

namespace detail {

/// The addresses that a pointer may reach.
struct Extent {
  std::uintptr_t begin = 0;
  std::uintptr_t end = UINTPTR_MAX;
};

}  // namespace detail

/// A random-access iterator over device memory. Kernels receive it as a T*.
template <class T>
class device_ptr {
 public:
  using element_type = T;
  using value_type = std::remove_cv_t<T>;
  using difference_type = std::ptrdiff_t;
  using pointer = device_ptr;
  using reference = device_reference<T>;
  using iterator_category = std::random_access_iterator_tag;

  device_ptr() = default;
  device_ptr(std::nullptr_t) {}
  explicit device_ptr(T* raw) : m_raw(raw) {}
  device_ptr(T* raw, Device device) : m_raw(raw), m_backend(&device.backend()) {}
  /// Algorithms refuse to go beyond the `bytes` that start at `raw`.
  device_ptr(T* raw, Device device, std::size_t bytes) : device_ptr(raw, device) {
    m_extent.begin = reinterpret_cast<std::uintptr_t>(raw);
    m_extent.end = m_extent.begin + bytes;
  }
  template <class U, class = std::enable_if_t<std::is_convertible_v<U*, T*>>>
  device_ptr(const device_ptr<U>& other)
      : m_raw(other.get()), m_backend(other.known_backend()), m_extent(other.extent()) {}

  T* get() const { return m_raw; }
  Device device() const { return m_backend ? Device(*m_backend) : Device::owning(m_raw); }

  /// Null if the pointer was made without naming its device, which device() then looks up.
  Backend* known_backend() const { return m_backend; }
  detail::Extent extent() const { return m_extent; }

  explicit operator bool() const { return m_raw != nullptr; }
  reference operator*() const { return reference(*this); }
  reference operator[](difference_type index) const { return *(*this + index); }

  device_ptr& operator+=(difference_type count) {
    m_raw += count;
    return *this;
  }
  device_ptr& operator-=(difference_type count) { return *this += -count; }
  device_ptr& operator++() { return *this += 1; }
  device_ptr& operator--() { return *this -= 1; }
  device_ptr operator++(int) { return ++*this - 1; }
  device_ptr operator--(int) { return --*this + 1; }

  friend device_ptr operator+(device_ptr at, difference_type count) { return at += count; }
  friend device_ptr operator+(difference_type count, device_ptr at) { return at += count; }
  friend device_ptr operator-(device_ptr at, difference_type count) { return at -= count; }
  friend difference_type operator-(device_ptr a, device_ptr b) { return a.m_raw - b.m_raw; }
  friend bool operator==(device_ptr a, device_ptr b) { return a.m_raw == b.m_raw; }
  friend bool operator!=(device_ptr a, device_ptr b) { return a.m_raw != b.m_raw; }
  friend bool operator<(device_ptr a, device_ptr b) { return a.m_raw < b.m_raw; }
  friend bool operator>(device_ptr a, device_ptr b) { return a.m_raw > b.m_raw; }
  friend bool operator<=(device_ptr a, device_ptr b) { return a.m_raw <= b.m_raw; }
  friend bool operator>=(device_ptr a, device_ptr b) { return a.m_raw >= b.m_raw; }

 private:
  T* m_raw = nullptr;
  Backend* m_backend = nullptr;
  detail::Extent m_extent;
};

/// One element in device memory. Each read or write is a copy that waits for the device.
template <class T>
class device_reference {
 public:
  using value_type = std::remove_cv_t<T>;

  explicit device_reference(device_ptr<T> address) : m_address(address) {}
  device_reference(const device_reference&) = default;
  template <class U, class = std::enable_if_t<std::is_convertible_v<U*, T*>>>
  device_reference(const device_reference<U>& other) : m_address(&other) {}

  device_ptr<T> operator&() const { return m_address; }

  value_type get() const {
    union Storage {  // T need not have a default constructor.
      Storage() {}
      value_type value;
    } storage;
    m_address.device().copy(&storage, m_address.get(), sizeof(T));
    return storage.value;
  }
  operator value_type() const { return get(); }

  device_reference& operator=(const value_type& value) {
    m_address.device().copy(m_address.get(), &value, sizeof(T));
    return *this;
  }
  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): it copies the element through the host.
  device_reference& operator=(const device_reference& other) {
    *this = other.get();
    return *this;
  }

  device_reference& operator+=(const value_type& x) { return *this = value_type(get() + x); }
  device_reference& operator-=(const value_type& x) { return *this = value_type(get() - x); }
  device_reference& operator*=(const value_type& x) { return *this = value_type(get() * x); }
  device_reference& operator/=(const value_type& x) { return *this = value_type(get() / x); }
  device_reference& operator++() { return *this += value_type(1); }
  device_reference& operator--() { return *this -= value_type(1); }

  friend void swap(device_reference a, device_reference b) {
    const value_type first = a;
    a = b;
    b = first;
  }

 private:
  device_ptr<T> m_address;
};

// An element beside a plain value, or beside an element of a constant vector.
#define HIPJIT_MIXED(name)                                                                   \
  template <class A, class B,                                                                \
            std::enable_if_t<!std::is_same_v<A, B> &&                                        \
                                 (!std::is_same_v<A, detail::Unwrapped<A>> ||                \
                                  !std::is_same_v<B, detail::Unwrapped<B>>) &&               \
                                 std::is_same_v<detail::Unwrapped<A>, detail::Unwrapped<B>>, \
                             int> = 0>                                                       \
  detail::Unwrapped<A> name(const A& a, const B& b) {                                        \
    return hipjit::name(detail::Unwrapped<A>(a), detail::Unwrapped<A>(b));                   \
  }
HIPJIT_MIXED(min)
HIPJIT_MIXED(max)
#undef HIPJIT_MIXED

template <class T>
device_ptr<T> device_pointer_cast(T* raw) {
  return device_ptr<T>(raw);
}
template <class T>
device_ptr<T> device_pointer_cast(device_ptr<T> pointer) {
  return pointer;
}

template <class T>
T* raw_pointer_cast(device_ptr<T> pointer) {
  return pointer.get();
}
template <class T>
T* raw_pointer_cast(T* raw) {
  return raw;
}

}  // namespace hipjit

// The binary encoding of cache entries, bundles and worker messages.
//
//   number, enum, bool  its little-endian bytes
//   string, vector      a 64-bit count, then the elements
//   array               its elements
//   optional            a bool, then the value if true
//   struct              the members that its `fields(self)` ties, in order
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "support/error.hpp"

namespace hipjit {

static_assert(std::endian::native == std::endian::little);

template <class T>
concept Scalar = std::is_arithmetic_v<T> || std::is_enum_v<T>;

class Encoder {
 public:
  std::string take() { return std::move(m_bytes); }

  void put(Scalar auto value) {
    m_bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
  }
  void put(std::string_view value) {
    put(std::uint64_t{value.size()});
    m_bytes.append(value);
  }
  template <class T>
  void put(const std::vector<T>& values) {
    put(std::uint64_t{values.size()});
    for (const T& value : values) put(value);
  }
  template <Scalar T, size_t size>
  void put(const std::array<T, size>& values) {
    m_bytes.append(reinterpret_cast<const char*>(values.data()), sizeof values);
  }
  template <class T>
  void put(const std::optional<T>& value) {
    put(value.has_value());
    if (value) put(*value);
  }
  template <class T>
    requires requires(const T& value) { T::fields(value); }
  void put(const T& value) {
    std::apply([this](const auto&... field) { (this->put(field), ...); }, T::fields(value));
  }

 private:
  std::string m_bytes;
};

/// Throws on truncated input, and never allocates for more elements than the input holds.
class Decoder {
 public:
  explicit Decoder(std::string_view bytes) : m_rest(bytes) {}

  bool at_end() const { return m_rest.empty(); }

  void get(bool& value) { value = take(1)[0] != 0; }
  void get(Scalar auto& value) { std::memcpy(&value, take(sizeof value).data(), sizeof value); }
  void get(std::string& value) { value = take(next<std::uint64_t>()); }
  void get(std::string_view& value) { value = take(next<std::uint64_t>()); }
  template <class T>
  void get(std::vector<T>& values) {
    for (auto count = next<std::uint64_t>(); count > 0; --count) get(values.emplace_back());
  }
  template <Scalar T, size_t size>
  void get(std::array<T, size>& values) {
    std::memcpy(values.data(), take(sizeof values).data(), sizeof values);
  }
  template <class T>
  void get(std::optional<T>& value) {
    if (next<bool>()) value = next<T>();
  }
  template <class T>
    requires requires(T& value) { T::fields(value); }
  void get(T& value) {
    std::apply([this](auto&... field) { (this->get(field), ...); }, T::fields(value));
  }

  template <class T>
  T next() {
    T value{};
    get(value);
    return value;
  }

  std::string_view take(std::uint64_t size) {
    if (size > m_rest.size()) fail(ErrorKind::invalid_argument, "the data is truncated");
    const std::string_view bytes = m_rest.substr(0, size);
    m_rest.remove_prefix(size);
    return bytes;
  }

 private:
  std::string_view m_rest;
};

template <class... Values>
std::string encode(const Values&... values) {
  Encoder encoder;
  (encoder.put(values), ...);
  return encoder.take();
}

template <class T>
T decode(std::string_view bytes) {
  Decoder decoder(bytes);
  T value = decoder.next<T>();
  if (!decoder.at_end()) fail(ErrorKind::invalid_argument, "the data has trailing bytes");
  return value;
}

}  // namespace hipjit

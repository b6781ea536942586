#pragma once

#include <algorithm>
#include <numeric>

#include "algorithms/support.hpp"

namespace test {

using hipjit::device_vector;
using hipjit::op;
using hipjit::placeholders::_1;
using hipjit::placeholders::_2;
using hipjit::placeholders::_3;
using testing::ElementsAre;
using testing::HasSubstr;
using Ints = std::vector<int>;

/// Within a wave, within a tile, across a few tiles, and more than one level of a look-back.
inline constexpr std::array<std::size_t, 7> k_sizes{0, 1, 33, 1000, 8192, 20'011, 300'007};

inline Ints ints_below(int limit, std::size_t count, std::uint64_t seed = 1) {
  return generated(
      count, [limit](std::uint64_t bits) { return static_cast<int>(bits % limit); }, seed);
}

inline Ints sorted(Ints items) {
  std::ranges::sort(items);
  return items;
}

/// The items of `all` before `end`.
template <class T>
std::vector<T> up_to(const device_vector<T>& all, hipjit::device_ptr<T> end) {
  std::vector<T> items = all.to_host();
  items.resize(end - all.begin());
  return items;
}

inline std::string refusal(const std::function<void()>& action) {
  return error_from(hipjit::ErrorKind::invalid_argument, action);
}

/// Too large for a block's shared memory to hold one for each thread.
struct Huge {
  int key;
  std::array<int, 255> rest;

  bool operator==(const Huge&) const = default;
};
HIPJIT_STRUCT(Huge, key, rest);

inline std::vector<Huge> huge_items(const Ints& keys) {
  std::vector<Huge> items(keys.size());
  for (std::size_t i = 0; i < keys.size(); ++i) {
    items[i].key = keys[i];
    items[i].rest.fill(static_cast<int>(i));
  }
  return items;
}

}  // namespace test

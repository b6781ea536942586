// Inputs for the sorting tests, and checks against the standard library.
//
// The tests run on the default device, so HIPJIT_DEVICE chooses it.
#pragma once

#include <functional>

#include "algorithms/support.hpp"

namespace sort_test {

using Numbers = std::vector<std::int64_t>;

/// Tiles so small that a few thousand items take several levels, or several CPU threads.
const hipjit::Policy& tiny_tiles();
/// Of that policy: the capacity of a leaf, and of a tile that is scattered.
inline constexpr std::int64_t k_tiny_leaf = 64 * 3;
inline constexpr std::int64_t k_tiny_tile = 128 * 2;

enum class Pattern { random, few_values, many_ties, equal, sorted, reversed, skewed, outliers };
inline constexpr Pattern k_patterns[] = {Pattern::random, Pattern::few_values, Pattern::many_ties,
                                         Pattern::equal,  Pattern::sorted,     Pattern::reversed,
                                         Pattern::skewed, Pattern::outliers};

/// Seeded by the count and the pattern.
std::vector<std::uint64_t> draw(std::int64_t count, Pattern pattern);

/// Offsets of `count` items in segments of every kind of length, empty ones too.
Numbers uneven_offsets(std::int64_t count, unsigned seed);
Numbers row_offsets(std::int64_t rows, std::int64_t length);

/// The positions of `count` items after a stable sort of each segment.
Numbers stable_order(std::int64_t count, const Numbers& offsets,
                     const std::function<bool(std::int64_t, std::int64_t)>& less);

/// Whether item i of `actual` has the bytes of item order[i] of `input`.
testing::AssertionResult is_reordered(const void* actual, const void* input, std::size_t item_size,
                                      const Numbers& order);

template <class T>
testing::AssertionResult is_reordered(const hipjit::device_vector<T>& actual,
                                      const std::vector<T>& input, const Numbers& order) {
  return is_reordered(actual.to_host().data(), input.data(), sizeof(T), order);
}

/// Items of any type with the given bytes, repeated and scrambled as far as needed.
template <class T>
std::vector<T> items_from(const std::vector<std::uint64_t>& words) {
  std::vector<T> items(words.size());
  for (std::size_t i = 0; i < words.size(); ++i) {
    std::uint64_t word = words[i];
    for (std::size_t done = 0; done < sizeof(T); done += 8, word *= 0x9e3779b97f4a7c15) {
      std::memcpy(reinterpret_cast<char*>(&items[i]) + done, &word,
                  std::min<std::size_t>(8, sizeof(T) - done));
    }
  }
  return items;
}

/// The order that the built-in comparisons promise.
struct NanLast {
  template <class T>
  bool operator()(const T& a, const T& b) const {
    return hipjit::ordered_before(a, b);
  }
};

struct NanFirst {
  template <class T>
  bool operator()(const T& a, const T& b) const {
    return hipjit::ordered_before(b, a);
  }
};

template <class T, class Less>
Numbers stable_order(const std::vector<T>& keys, const Numbers& offsets, const Less& less) {
  return stable_order(static_cast<std::int64_t>(keys.size()), offsets,
                      [&](std::int64_t a, std::int64_t b) { return less(keys[a], keys[b]); });
}

template <class T, class Less>
Numbers stable_order(const std::vector<T>& keys, const Less& less) {
  return stable_order(keys, {0, static_cast<std::int64_t>(keys.size())}, less);
}

/// Sorts `keys` with `compare` on the device, and with `less` here.
template <class T, class Compare, class Less>
testing::AssertionResult sorts(const hipjit::Policy& policy, const std::vector<T>& keys,
                               const Compare& compare, const Less& less) {
  hipjit::device_vector<T> sorted(keys);
  hipjit::sort(policy, sorted.begin(), sorted.end(), compare);
  return is_reordered(sorted, keys, stable_order(keys, less)) << " (" << keys.size() << " keys)";
}

/// The same with each key's position as its value, which shows any loss of stability.
template <class T, class Compare, class Less>
testing::AssertionResult sorts_by_key(const hipjit::Policy& policy, const std::vector<T>& keys,
                                      const hipjit::Segments& segments, const Numbers& offsets,
                                      const Compare& compare, const Less& less) {
  std::vector<int> values(keys.size());
  for (std::size_t i = 0; i < keys.size(); ++i) values[i] = static_cast<int>(i);
  hipjit::device_vector<T> sorted_keys(keys);
  hipjit::device_vector<int> sorted_values(values);
  hipjit::segmented_sort_by_key(policy, sorted_keys.begin(), sorted_keys.end(), segments,
                                sorted_values.begin(), compare);
  const Numbers order = stable_order(keys, offsets, less);
  testing::AssertionResult result = is_reordered(sorted_keys, keys, order);
  if (result) result = is_reordered(sorted_values, values, order) << " of the values";
  return result << " (" << keys.size() << " keys in " << offsets.size() - 1 << " segments)";
}

template <class T, class Compare, class Less>
testing::AssertionResult sorts_by_key(const hipjit::Policy& policy, const std::vector<T>& keys,
                                      const Compare& compare, const Less& less) {
  const auto count = static_cast<std::int64_t>(keys.size());
  return sorts_by_key(policy, keys, hipjit::rows_of(count), {0, count}, compare, less);
}

template <class T>
void expect_top_k(const hipjit::Policy& policy, const std::vector<T>& keys,
                  const hipjit::Segments& segments, const Numbers& offsets, std::int64_t k) {
  SCOPED_TRACE("top " + std::to_string(k) + " of " + std::to_string(keys.size()));
  const std::size_t results = (offsets.size() - 1) * k;
  const hipjit::device_vector<T> on_device(keys);
  hipjit::device_vector<T> top(results, keys.front());
  hipjit::device_vector<int> indices(results, -7);
  hipjit::segmented_top_k(policy, on_device.begin(), on_device.end(), segments, k, top.begin(),
                          indices.begin());

  const Numbers order = stable_order(keys, offsets, NanFirst());
  Numbers positions;
  std::vector<int> expected;
  for (std::size_t segment = 1; segment < offsets.size(); ++segment) {
    const std::int64_t begin = offsets[segment - 1];
    for (std::int64_t i = begin; i < begin + k; ++i) {
      positions.push_back(i < offsets[segment] ? order[i] : 0);
      expected.push_back(i < offsets[segment] ? static_cast<int>(order[i] - begin) : -1);
    }
  }
  EXPECT_TRUE(test::same_items(indices.to_host(), expected));
  EXPECT_TRUE(is_reordered(top, keys, positions));
}

}  // namespace sort_test

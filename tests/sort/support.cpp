#include "sort/support.hpp"

#include <algorithm>
#include <numeric>

namespace sort_test {

const hipjit::Policy& tiny_tiles() {
  static const hipjit::Policy policy = [] {
    std::string settings =
        "cpu_sort.least_items=50 cpu_sort.windows_per_thread=3 cpu_sort.cached_bytes=2048 "
        "top_k.rows_for_waves=1";
    for (const std::string family : {" prefix_sort.", " comparison_sort."}) {
      for (const char* setting :
           {"short_run_threads=0", "small_threads=64", "row_threads=64", "row_items=3",
            "leaf_threads=64", "leaf_items=3", "wide_threads=64", "wide_items=3",
            "tile_threads=128", "tile_items=2", "max_buckets=16", "run_items=3", "most_runs=2",
            "oversampling=8"}) {
        settings += family + setting;
      }
    }
    return hipjit::par.tuned(settings);
  }();
  return policy;
}

std::vector<std::uint64_t> draw(std::int64_t count, Pattern pattern) {
  std::mt19937_64 engine(count * 8 + static_cast<int>(pattern));
  const auto scrambled = [](std::uint64_t value) { return (value + 1) * 0x9e3779b97f4a7c15; };
  std::vector<std::uint64_t> words(count);
  for (std::int64_t i = 0; i < count; ++i) {
    const std::uint64_t bits = engine();
    const std::uint64_t more = engine();
    words[i] = [&]() -> std::uint64_t {
      switch (pattern) {
        case Pattern::random:
          return bits;
        case Pattern::few_values:
          return bits % 5;
        case Pattern::many_ties:
          return scrambled(bits % (count / 3 + 1));
        case Pattern::equal:
          return 42;
        case Pattern::sorted:
          return i;
        case Pattern::reversed:
          return (count - i) / 2;
        case Pattern::skewed:
          return bits >> more % 64;
        case Pattern::outliers:
          return more % 50 == 0 ? bits : 1000 + bits % 9;
      }
      return 0;
    }();
  }
  return words;
}

Numbers uneven_offsets(std::int64_t count, unsigned seed) {
  const std::vector<int> offsets = test::uneven_offsets(0, static_cast<int>(count), seed);
  return {offsets.begin(), offsets.end()};
}

Numbers row_offsets(std::int64_t rows, std::int64_t length) {
  Numbers offsets;
  for (std::int64_t row = 0; row <= rows; ++row) offsets.push_back(row * length);
  return offsets;
}

Numbers stable_order(std::int64_t count, const Numbers& offsets,
                     const std::function<bool(std::int64_t, std::int64_t)>& less) {
  Numbers order(count);
  std::iota(order.begin(), order.end(), 0);
  for (std::size_t i = 1; i < offsets.size(); ++i) {
    std::stable_sort(order.data() + offsets[i - 1], order.data() + offsets[i], std::cref(less));
  }
  return order;
}

testing::AssertionResult is_reordered(const void* actual, const void* input, std::size_t item_size,
                                      const Numbers& order) {
  for (std::size_t i = 0; i < order.size(); ++i) {
    if (std::memcmp(static_cast<const char*>(actual) + i * item_size,
                    static_cast<const char*>(input) + order[i] * item_size, item_size) != 0) {
      return testing::AssertionFailure() << "item " << i << " is not the input's item " << order[i];
    }
  }
  return testing::AssertionSuccess();
}

}  // namespace sort_test

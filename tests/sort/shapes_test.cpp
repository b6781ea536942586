// Sizes, distributions, rows and segments, on both paths.

#include <algorithm>
#include <numeric>

#include "sort/support.hpp"

namespace sort_test {
namespace {

using Shapes = test::OnDevice;
using hipjit::device_vector;

const auto k_opaque_less = hipjit::op("a < b");

/// Around the bounds of waves, leaves, runs and tiles, and for up to three levels.
Numbers tiny_sizes() {
  Numbers sizes{0, 1, 2, 3, 4, 5, 1000, 5003, 30011};
  for (const std::int64_t bound :
       Numbers{32, 64, k_tiny_leaf, k_tiny_tile, 4 * k_tiny_leaf, 4 * k_tiny_tile}) {
    sizes.insert(sizes.end(), {bound - 1, bound, bound + 1});
  }
  return sizes;
}

template <class Check>
void for_each_input(const Numbers& sizes, const Check& check) {
  for (const std::int64_t size : sizes) {
    for (const Pattern pattern : k_patterns) {
      SCOPED_TRACE("pattern " + std::to_string(static_cast<int>(pattern)));
      check(items_from<unsigned>(draw(size, pattern)));
      if (testing::Test::HasFailure()) return;
    }
  }
}

TEST_F(Shapes, KeysByRadix) {
  for_each_input(tiny_sizes(), [](const auto& keys) {
    EXPECT_TRUE(sorts(tiny_tiles(), keys, hipjit::less<>{}, NanLast()));
  });
}

TEST_F(Shapes, PairsByRadix) {
  for_each_input(tiny_sizes(), [](const auto& keys) {
    EXPECT_TRUE(sorts_by_key(tiny_tiles(), keys, hipjit::less<>{}, NanLast()));
  });
}

TEST_F(Shapes, PairsByComparator) {
  for_each_input(tiny_sizes(), [](const auto& keys) {
    EXPECT_TRUE(sorts_by_key(tiny_tiles(), keys, k_opaque_less, NanLast()));
  });
}

TEST_F(Shapes, NarrowKeysAreOnlyCounted) {
  const hipjit::Policy policy =
      hipjit::par.tuned("prefix_sort.least_tallied=1 prefix_sort.wide_threads=128");
  const auto is_greater = [](auto a, auto b) { return a > b; };
  // Enough equal keys to overflow a block's 16-bit counts.
  const int many = hipjit::Device().is_gpu() ? 20'000'003 : 300'007;
  for (const auto& [count, pattern] : {std::pair{9, Pattern::random},
                                       {many, Pattern::random},
                                       {many, Pattern::equal},
                                       {many / 9, Pattern::outliers}}) {
    const auto words = draw(count, pattern);
    const auto check = [&](auto keys, const auto& compare, const auto& less) {
      device_vector<typename decltype(keys)::value_type> sorted(keys);
      hipjit::sort(policy, sorted.begin() + 1, sorted.end(), compare);
      std::sort(keys.begin() + 1, keys.end(), less);
      EXPECT_TRUE(test::same_items(sorted.to_host(), keys));
    };
    check(items_from<std::int16_t>(words), hipjit::greater<>{}, is_greater);
    check(items_from<std::uint8_t>(words), hipjit::less<>{}, std::less<>());
  }
}

TEST_F(Shapes, KeysThatFallWithoutTies) {
  std::vector<unsigned> keys(5000);
  std::iota(keys.rbegin(), keys.rend(), 0);
  EXPECT_TRUE(sorts_by_key(tiny_tiles(), keys, hipjit::less<>{}, NanLast()));
  keys[3000] = keys[2999];
  EXPECT_TRUE(sorts_by_key(tiny_tiles(), keys, k_opaque_less, NanLast()));
}

TEST_F(Shapes, LeavesThatOverflow) {
  // With one sample for each bucket, many are several times too large.
  const hipjit::Policy careless =
      tiny_tiles().tuned(tiny_tiles().tuning + std::string(" comparison_sort.oversampling=1"));
  EXPECT_TRUE(sorts_by_key(careless, items_from<unsigned>(draw(15000, Pattern::many_ties)),
                           k_opaque_less, NanLast()));
}

TEST_F(Shapes, DefaultTunings) {
  // Each size class.
  Numbers sizes{1536, 1537, 5121, 20011, 80001};
  if (hipjit::Device().is_gpu()) sizes.insert(sizes.end(), {1'700'003});
  for_each_input(sizes, [](const auto& keys) {
    EXPECT_TRUE(sorts(hipjit::par, keys, hipjit::less<>{}, NanLast()));
    EXPECT_TRUE(sorts_by_key(hipjit::par, keys, k_opaque_less, NanLast()));
  });
}

TEST_F(Shapes, Rows) {
  for (const std::int64_t length :
       Numbers{1, 2, 7, 8, 33, 96, 97, k_tiny_leaf, k_tiny_leaf + 1, 2500}) {
    const std::int64_t rows = 1500 / length + 3;
    for_each_input({rows * length}, [&](const auto& keys) {
      const Numbers offsets = row_offsets(rows, length);
      EXPECT_TRUE(sorts_by_key(tiny_tiles(), keys, hipjit::rows_of(length), offsets,
                               hipjit::less<>{}, NanLast()));
      EXPECT_TRUE(sorts_by_key(tiny_tiles(), keys, hipjit::rows_of(length), offsets, k_opaque_less,
                               NanLast()));
    });
  }
}

TEST_F(Shapes, UnevenSegments) {
  unsigned seed = 0;
  for_each_input({0, 1, 100, 2000, 12000}, [&](const auto& keys) {
    const Numbers offsets = uneven_offsets(static_cast<std::int64_t>(keys.size()), ++seed);
    const device_vector<std::int64_t> on_device(offsets);
    const auto segments = hipjit::segments(on_device.begin(), on_device.end());
    EXPECT_TRUE(sorts_by_key(tiny_tiles(), keys, segments, offsets, hipjit::less<>{}, NanLast()));
    EXPECT_TRUE(sorts_by_key(tiny_tiles(), keys, segments, offsets, k_opaque_less, NanLast()));
  });
}

TEST_F(Shapes, ItemsOutsideEverySegmentStayAsTheyAre) {
  const auto keys = items_from<unsigned>(draw(3000, Pattern::random));
  for (const Numbers& offsets : {Numbers{700, 710, 710, 2500, 2507}, Numbers{5, 5}, Numbers{9}}) {
    const device_vector<std::int64_t> on_device(offsets);
    EXPECT_TRUE(sorts_by_key(tiny_tiles(), keys,
                             hipjit::segments(on_device.begin(), on_device.end()), offsets,
                             hipjit::less<>{}, NanLast()));
  }
}

TEST_F(Shapes, ARangeInsideAnArrayLeavesItsNeighboursAlone) {
  const auto keys = items_from<unsigned>(draw(3000, Pattern::random));
  for (const std::int64_t skipped : {1, 3}) {
    device_vector<unsigned> sorted(keys);
    hipjit::sort(tiny_tiles(), sorted.begin() + skipped, sorted.end() - 2);
    EXPECT_TRUE(is_reordered(sorted, keys, stable_order(keys, {skipped, 2998}, NanLast())));
  }
}

}  // namespace
}  // namespace sort_test

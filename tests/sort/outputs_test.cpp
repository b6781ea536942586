// Sorts into other ranges, inputs and outputs of different types, and nth_element.

#include <algorithm>

#include "sort/support.hpp"

namespace sort_test {
namespace {

using hipjit::device_vector;
using Outputs = test::OnDevice;

/// On chip, as runs, and over two levels.
const Numbers k_sizes{150, 500, 3001};

TEST_F(Outputs, ACopyIsSortedAndTheInputStays) {
  for (const std::int64_t size : k_sizes) {
    for (const Pattern pattern : k_patterns) {
      const auto keys = items_from<unsigned>(draw(size, pattern));
      const device_vector<unsigned> input(keys);
      device_vector<unsigned> sorted(size);
      EXPECT_EQ(hipjit::sort_copy(tiny_tiles(), input.begin(), input.end(), sorted.begin()),
                sorted.end());
      ASSERT_TRUE(is_reordered(sorted, keys, stable_order(keys, NanLast())));
      ASSERT_EQ(input.to_host(), keys);
    }
  }
}

TEST_F(Outputs, ItemsAreOrderedBeforeTheyAreConverted) {
  const auto keys = items_from<unsigned>(draw(3001, Pattern::many_ties));
  const device_vector<unsigned> input(keys);
  device_vector<std::uint8_t> low_bytes(keys.size());
  device_vector<double> positions(keys.size());
  hipjit::sort_by_key_copy(tiny_tiles(), input.begin(), input.end(),
                           hipjit::make_counting_iterator(0), low_bytes.begin(), positions.begin());
  const Numbers order = stable_order(keys, NanLast());
  EXPECT_TRUE(is_reordered(low_bytes, std::vector<std::uint8_t>(keys.begin(), keys.end()), order));
  EXPECT_EQ(positions.to_host(), std::vector<double>(order.begin(), order.end()));
}

TEST_F(Outputs, LargeItemsAreCopiedToo) {
  using Large = hipjit::array<std::uint64_t, 9>;
  const auto keys = items_from<Large>(draw(150, Pattern::many_ties));
  const Numbers order = stable_order(keys, NanLast());
  const device_vector<Large> input(keys);
  device_vector<Large> sorted(keys.size());
  hipjit::sort_copy(tiny_tiles(), input.begin(), input.end(), sorted.begin());
  EXPECT_TRUE(is_reordered(sorted, keys, order));
}

TEST_F(Outputs, ArgsortCanAlsoWriteTheKeys) {
  using hipjit::detail::describe;
  const auto keys = items_from<float>(draw(3001, Pattern::many_ties));
  const device_vector<float> input(keys);
  device_vector<float> sorted(keys.size());
  device_vector<std::int64_t> indices(keys.size());
  hipjit::detail::argsort(tiny_tiles(), describe(input.begin()), 3001, hipjit::rows_of(3001),
                          describe(indices.begin()), describe(sorted.begin()),
                          describe(hipjit::less<>{}));
  EXPECT_EQ(indices.to_host(), stable_order(keys, NanLast()));
  EXPECT_TRUE(is_reordered(sorted, keys, indices.to_host()));
}

TEST_F(Outputs, ComputedKeysAreOrderedAsTheTypeThatTheyHave) {
  const device_vector<int> numbers{30, 10, 50, 20};
  const auto hundredths = hipjit::make_transform_iterator(numbers.begin(), hipjit::op("a * 0.01"));
  device_vector<int> indices(4);
  hipjit::argsort(hundredths, hundredths + 4, indices.begin());
  EXPECT_THAT(indices.to_host(), testing::ElementsAre(1, 3, 0, 2));

  device_vector<double> top(1);
  hipjit::top_k(hundredths, hundredths + 4, 1, top.begin(), indices.begin());
  EXPECT_EQ(top.to_host()[0], 50 * 0.01);
  EXPECT_EQ(indices.to_host()[0], 2);
}

TEST_F(Outputs, TopKConvertsOnlyItsResults) {
  std::vector<double> keys(700);
  for (std::size_t i = 0; i < keys.size(); ++i) keys[i] = static_cast<double>(i * 3 % 700) / 100;
  const device_vector<double> input(keys);
  for (const std::int64_t k : {8, 150}) {
    device_vector<int> top(k);
    device_vector<std::uint16_t> indices(k);
    hipjit::top_k(tiny_tiles(), input.begin(), input.end(), k, top.begin(), indices.begin());
    Numbers order = stable_order(keys, std::greater<>());
    order.resize(k);
    EXPECT_EQ(indices.to_host(), std::vector<std::uint16_t>(order.begin(), order.end()));
    EXPECT_TRUE(is_reordered(top, std::vector<int>(keys.begin(), keys.end()), order));
  }
}

TEST_F(Outputs, NthElementDividesTheRange) {
  for (const Pattern pattern : k_patterns) {
    const auto keys = items_from<unsigned>(draw(5003, pattern));
    std::vector<unsigned> expected = keys;
    std::ranges::sort(expected);
    for (const int nth : {0, 1777, 5002}) {
      device_vector<unsigned> items(keys);
      hipjit::nth_element(tiny_tiles(), items.begin(), items.begin() + nth, items.end());
      std::vector<unsigned> found = items.to_host();
      std::sort(found.begin(), found.begin() + nth);
      std::sort(found.begin() + nth + 1, found.end());
      ASSERT_TRUE(test::same_items(found, expected)) << "position " << nth;
    }
  }
}

}  // namespace
}  // namespace sort_test

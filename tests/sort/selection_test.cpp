// argsort and top-k.

#include "sort/support.hpp"

namespace sort_test {
namespace {

using hipjit::device_vector;
using Selection = test::OnDevice;
using Wide = hipjit::array<std::uint64_t, 9>;

template <class T>
void expect_argsort(const std::vector<T>& keys, const hipjit::Segments& segments,
                    const Numbers& offsets) {
  const device_vector<T> on_device(keys);
  device_vector<std::int64_t> indices(keys.size(), -7);
  hipjit::segmented_argsort(tiny_tiles(), on_device.begin(), on_device.end(), segments,
                            indices.begin());
  Numbers expected = stable_order(keys, offsets, NanLast());
  for (std::size_t segment = 1; segment < offsets.size(); ++segment) {
    for (std::int64_t i = offsets[segment - 1]; i < offsets[segment]; ++i)
      expected[i] -= offsets[segment - 1];
  }
  EXPECT_EQ(indices.to_host(), expected);
  EXPECT_TRUE(is_reordered(on_device, keys, stable_order(keys, {}, NanLast())));
}

TEST_F(Selection, ArgsortOfRows) {
  for (const auto& [rows, length] :
       {std::pair(1, 1), {1, 100}, {1, 500}, {50, 9}, {3, 150}, {1, 5000}, {3, 700}}) {
    for (const Pattern pattern : {Pattern::random, Pattern::few_values, Pattern::equal}) {
      expect_argsort(items_from<float>(draw(rows * length, pattern)), hipjit::rows_of(length),
                     row_offsets(rows, length));
    }
  }
}

TEST_F(Selection, ArgsortOfSegments) {
  const Numbers offsets = uneven_offsets(6000, 1);
  const device_vector<std::int64_t> on_device(offsets);
  expect_argsort(items_from<float>(draw(6000, Pattern::many_ties)),
                 hipjit::segments(on_device.begin(), on_device.end()), offsets);
}

TEST_F(Selection, ArgsortOfComputedKeys) {
  const auto keys = hipjit::make_transform_iterator(hipjit::make_counting_iterator(0),
                                                    hipjit::op("a * 7 % 1000"));
  device_vector<int> indices(1000);
  hipjit::argsort(tiny_tiles(), keys, keys + 1000, indices.begin());
  const std::vector<int> found = indices.to_host();
  for (int i = 0; i < 1000; ++i) ASSERT_EQ(found[i] * 7 % 1000, i);
}

TEST_F(Selection, TopKOfRows) {
  for (const auto& [rows, length] :
       {std::pair(30, 8), {9, 63}, {9, 64}, {5, 129}, {3, 513}, {2, 5001}, {1, 70001}}) {
    for (const Pattern pattern : k_patterns) {
      const auto keys = items_from<float>(draw(rows * length, pattern));
      for (const int k : {1, 8, 32, 33, 700}) {
        if (k > length || (length > 10000 && k != 8)) continue;
        expect_top_k(tiny_tiles(), keys, hipjit::rows_of(length), row_offsets(rows, length), k);
      }
      ASSERT_FALSE(HasFailure()) << "pattern " << static_cast<int>(pattern);
    }
  }
}

TEST_F(Selection, TopKOfSegmentsPadsShortOnes) {
  const Numbers offsets = uneven_offsets(6000, 2);
  const device_vector<std::int64_t> on_device(offsets);
  expect_top_k(tiny_tiles(), items_from<float>(draw(6000, Pattern::many_ties)),
               hipjit::segments(on_device.begin(), on_device.end()), offsets, 5);
}

TEST_F(Selection, LargeKeys) {
  const auto keys = items_from<Wide>(draw(180, Pattern::many_ties));
  expect_argsort(keys, hipjit::rows_of(60), row_offsets(3, 60));
  expect_top_k(tiny_tiles(), keys, hipjit::rows_of(60), row_offsets(3, 60), 4);
}

}  // namespace
}  // namespace sort_test

#include <numeric>

#include "algorithms/support.hpp"

namespace test {
namespace {

using namespace hipjit;
using Iterators = OnDevice;

std::vector<int> numbers(std::size_t size) {
  return generated(size, [](std::uint64_t bits) { return static_cast<int>(bits % 100); });
}

TEST_F(Iterators, ReverseKeepsItsOrderInWholeAndPartialTiles) {
  for (const std::size_t size : {0, 5, 16384, 20001}) {
    std::vector<int> host = numbers(size);
    device_vector<int> items(host);
    inclusive_scan(par, items.rbegin(), items.rend(), hipjit::make_reverse_iterator(items.end()));
    std::partial_sum(host.rbegin(), host.rend(), host.rbegin());
    ASSERT_TRUE(same_items(items.to_host(), host));
  }
}

TEST_F(Iterators, NestAsInputAndOutput) {
  constexpr int size = 20000;
  const std::vector<int> host = numbers(size);
  const device_vector<int> items(host);
  const auto shuffled =
      make_transform_iterator(make_counting_iterator(0), op("a * 7 % size").with("size", size));
  const auto parts = make_zip_iterator(make_permutation_iterator(items.begin(), shuffled),
                                       items.rbegin(), make_constant_iterator(3));
  const auto input = make_transform_iterator(parts, make_zip_function(op("a * b + c")));

  device_vector<long> sums(size);
  device_vector<std::uint8_t> digits(size);
  const auto both = make_zip_iterator(make_permutation_iterator(sums.begin(), shuffled),
                                      digits.rbegin(), make_discard_iterator());
  hipjit::inclusive_scan(input, input + size,
                         make_transform_output_iterator(both, op("make_tuple(a, a % 10, 0)")));

  std::vector<long> expected_sums(size);
  std::vector<std::uint8_t> expected_digits(size);
  for (int i = 0, sum = 0; i < size; ++i) {
    sum += host[i * 7 % size] * host[size - 1 - i] + 3;
    expected_sums[i * 7 % size] = sum;
    expected_digits[size - 1 - i] = sum % 10;
  }
  EXPECT_TRUE(same_items(sums.to_host(), expected_sums));
  EXPECT_TRUE(same_items(digits.to_host(), expected_digits));
  EXPECT_EQ(input[1], host[7] * host[size - 2] + 3);
}

TEST_F(Iterators, TextWithoutAResultTypeLosesNothing) {
  const device_vector<Affine> maps{{1, 7}, {2, 9}, {3, 8}};
  const auto shifts = make_transform_iterator(maps.begin(), op("a.shift"));
  EXPECT_EQ(hipjit::max_element(shifts, shifts + 3) - shifts, 1);
  const auto halves = make_transform_iterator(make_counting_iterator(1), op("a * 0.5"));
  device_vector<double> sums(3);
  hipjit::inclusive_scan(halves, halves + 3, sums.begin());
  EXPECT_THAT(sums.to_host(), testing::ElementsAre(0.5, 1.5, 3));
}

TEST_F(Iterators, ForEachWritesThroughAZip) {
  device_vector<int> items(5000, 1);
  const auto both = make_zip_iterator(items.begin(), make_counting_iterator(0));
  hipjit::for_each(both, both + 5000, make_zip_function(op("a += b")));
  std::vector<int> expected(5000);
  std::iota(expected.begin(), expected.end(), 1);
  EXPECT_TRUE(same_items(items.to_host(), expected));
}

TEST_F(Iterators, TransformVisitsEachItemOnce) {
  device_vector<int> calls(1);
  for (const int size : {1, 4099, 70000}) {
    calls[0] = 0;
    const auto indices = make_counting_iterator(0);
    hipjit::transform(indices, indices + size, make_discard_iterator(),
                      op("atomicAdd(calls, 1)").with("calls", calls.data()));
    EXPECT_EQ(calls[0], size);
  }
}

}  // namespace
}  // namespace test

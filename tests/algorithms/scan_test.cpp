#include <cmath>
#include <numeric>

#include "algorithms/support.hpp"

namespace test {
namespace {

using hipjit::device_vector;
using Scan = OnDevice;

unsigned random_unsigned(std::uint64_t bits) { return static_cast<unsigned>(bits); }

/// Exclusive if there is an `init`. Items in no segment stay as they are.
template <class T, class Op>
std::vector<T> scanned(std::vector<T> items, const std::vector<int>& offsets, const Op& op,
                       const T* init = nullptr) {
  for (std::size_t i = 1; i < offsets.size(); ++i) {
    const auto first = items.begin() + offsets[i - 1];
    const auto last = items.begin() + offsets[i];
    init ? std::exclusive_scan(first, last, first, *init, op)
         : std::inclusive_scan(first, last, first, op);
  }
  return items;
}

std::vector<int> row_offsets(int size, int length) {
  std::vector<int> offsets;
  for (int at = 0; at <= size; at += length) offsets.push_back(at);
  return offsets;
}

TEST_F(Scan, SumsAroundEveryTileBoundary) {
  for (const int size : sizes_up_to(1 << 17)) {
    const auto host = generated(size + 4, random_unsigned);
    const device_vector<unsigned> items(host);
    for (const int skip : {0, 1}) {
      device_vector<unsigned> sums(host);
      EXPECT_EQ(hipjit::inclusive_scan(items.begin() + skip, items.begin() + skip + size,
                                       sums.begin() + skip),
                sums.begin() + skip + size);
      ASSERT_TRUE(same_items(sums.to_host(), scanned(host, {skip, skip + size}, std::plus<>())));
    }
  }
}

TEST_F(Scan, KeepsTheOrderOfOperandsInPlace) {
  const Affine init{3, 5};
  for (const int size : sizes_up_to(1 << 16)) {
    const auto host = generated(size, random_affine);
    device_vector<Affine> items(host);
    hipjit::exclusive_scan(items.begin(), items.end(), items.begin(), init, then());
    ASSERT_TRUE(same_items(items.to_host(), scanned(host, {0, size}, then(), &init)));
  }
}

TEST_F(Scan, LooksBackThroughEveryLevel) {
  const auto tiny_tiles = hipjit::par.tuned("scan.threads=64 scan.runs=1");
  for (const int tiles : {32, 33, 64, 65, 1024, 1025, 1057, 4096 + 66}) {
    const auto host = generated(128 * tiles, random_affine);
    device_vector<Affine> items(host);
    hipjit::inclusive_scan(tiny_tiles, items.begin(), items.end(), items.begin(), then());
    ASSERT_TRUE(same_items(items.to_host(), scanned(host, {0, 128 * tiles}, then())));
  }
}

TEST_F(Scan, StartsAnInclusiveScanFromInit) {
  const device_vector<signed char> items(40000, static_cast<signed char>(100));
  device_vector<long> sums(items.size());
  hipjit::inclusive_scan(items.begin(), items.end(), sums.begin(), 5L, hipjit::plus<>{});
  EXPECT_EQ(sums.front(), 105);
  EXPECT_EQ(sums.back(), 4000005);
}

TEST_F(Scan, ScansRows) {
  const Affine init{3, 5};
  for (const int length : {1, 3, 8, 100, 1023, 4096, 5000, 33333}) {
    const int size = 100000 / length * length;
    const auto numbers = generated(size, random_unsigned);
    device_vector<unsigned> sums(numbers);
    hipjit::segmented_inclusive_scan(sums.begin(), sums.end(), hipjit::rows_of(length),
                                     sums.begin());
    EXPECT_TRUE(
        same_items(sums.to_host(), scanned(numbers, row_offsets(size, length), std::plus<>())))
        << length;

    const auto maps = generated(size, random_affine);
    device_vector<Affine> items(maps);
    hipjit::segmented_exclusive_scan(items.begin(), items.end(), hipjit::rows_of(length),
                                     items.begin(), init, then());
    EXPECT_TRUE(
        same_items(items.to_host(), scanned(maps, row_offsets(size, length), then(), &init)))
        << length;
  }
}

TEST_F(Scan, ScansUnevenSegmentsAndNothingElse) {
  const auto host = generated(150000, random_affine);
  for (const std::vector<int>& offsets :
       {uneven_offsets(0, 150000), uneven_offsets(9000, 120001, 2), {0, 150000}, {9, 9}, {5}}) {
    const device_vector<int> bounds(offsets);
    device_vector<Affine> items(host);
    hipjit::segmented_inclusive_scan(items.begin(), items.end(),
                                     hipjit::segments(bounds.begin(), bounds.end()), items.begin(),
                                     then());
    EXPECT_TRUE(same_items(items.to_host(), scanned(host, offsets, then())));
  }
}

TEST_F(Scan, ScansByKeyEvenOverItsKeys) {
  const auto offsets = uneven_offsets(0, 130000);
  std::vector<unsigned> host_keys;
  for (std::size_t i = 1; i < offsets.size(); ++i) host_keys.resize(offsets[i], i);
  const auto host = generated(host_keys.size(), random_unsigned);
  device_vector<unsigned> keys(host_keys);
  const device_vector<unsigned> values(host);
  device_vector<unsigned> sums(host.size());
  hipjit::inclusive_scan_by_key(keys.begin(), keys.end(), values.begin(), sums.begin());
  EXPECT_TRUE(same_items(sums.to_host(), scanned(host, offsets, std::plus<>())));
  const unsigned init = 9;
  hipjit::exclusive_scan_by_key(keys.begin(), keys.end(), values.begin(), keys.begin(), init);
  EXPECT_TRUE(same_items(keys.to_host(), scanned(host, offsets, std::plus<>(), &init)));
}

TEST_F(Scan, ScansSegmentsOfNarrowNumbersAndFloats) {
  const auto offsets = uneven_offsets(70, 140'000);
  const device_vector<int> bounds(offsets);
  const auto check = [&](const auto& host, const auto& op) {
    device_vector<std::decay_t<decltype(host[0])>> items(host);
    hipjit::segmented_inclusive_scan(items.begin(), items.end(),
                                     hipjit::segments(bounds.begin(), bounds.end()), items.begin(),
                                     op);
    EXPECT_TRUE(same_items(items.to_host(), scanned(host, offsets, op), same_bits));
  };
  check(generated(140'009, [](std::uint64_t bits) { return std::uint8_t(bits); }),
        hipjit::plus<std::uint8_t>{});
  // Sums of these are exact, and only those of -0.0 alone are -0.0.
  const auto floats = generated(140'009, [](std::uint64_t bits) { return -float(bits % 3); });
  check(floats, hipjit::plus<>{});
  check(floats, hipjit::minimum<>{});
}

TEST_F(Scan, GivesTheSameBitsOnEveryRunAndAlignment) {
  const bool is_gpu = hipjit::Device().is_gpu();
  const auto host = generated(is_gpu ? 20000003 : 300003, [](std::uint64_t bits) {
    return std::ldexp(static_cast<float>(bits % 2001) - 1000, static_cast<int>(bits >> 60));
  });
  const device_vector<float> items(host);
  device_vector<float> first(host.size());
  hipjit::inclusive_scan(items.begin(), items.end(), first.begin());
  EXPECT_NEAR(first[300000], std::accumulate(host.begin(), host.begin() + 300001, 0.0), 2e4);

  device_vector<float> room(host.size() + 3);
  const auto differs =
      hipjit::make_zip_function(hipjit::op<int>("bit_cast<int>(a) != bit_cast<int>(b)"));
  for (int run = 0; run < (is_gpu ? 1000 : 4); ++run) {
    const auto shifted = room.begin() + run % 4;
    hipjit::transform(items.begin(), items.end(), shifted, hipjit::identity<>{});
    hipjit::inclusive_scan(shifted, shifted + host.size(), shifted);
    const auto differences =
        hipjit::make_transform_iterator(hipjit::make_zip_iterator(first.begin(), shifted), differs);
    ASSERT_EQ(hipjit::reduce(differences, differences + host.size()), 0) << "run " << run;
  }
}

TEST_F(Scan, CountsBeyond32Bits) {
  if (!hipjit::Device().is_gpu()) GTEST_SKIP() << "needs a GPU's memory and speed";
  constexpr long count = (1L << 32) + 12345;
  device_vector<unsigned char> items(count, 1);
  hipjit::inclusive_scan(items.begin(), items.end(), items.begin());
  const auto both = hipjit::make_zip_iterator(items.begin(), hipjit::make_counting_iterator(1L));
  const auto wrong = hipjit::make_transform_iterator(
      both, hipjit::make_zip_function(hipjit::op<long>("a != b % 256")));
  EXPECT_EQ(hipjit::reduce(wrong, wrong + count), 0);
}

}  // namespace
}  // namespace test

// Selection, merging, searching and counting against the standard library, and the atomic folds.
#include <cmath>

#include "thrust/support.hpp"

namespace test {
namespace {

using Select = OnDevice;
using Merge = OnDevice;
using Search = OnDevice;
using Numeric = OnDevice;
using Folds = OnDevice;

TEST_F(Select, CopiesAndRemovesAtAnyDensity) {
  for (const std::size_t size : k_sizes) {
    for (const int limit : {0, 37, 100}) {
      if (size == k_sizes.back() && limit != 37) continue;
      Ints host = ints_below(100, size);
      device_vector<int> items(host);
      device_vector<int> result(size + 1, -1);
      Ints expected;
      std::ranges::copy_if(host, std::back_inserter(expected), _1 < limit);
      const auto end = hipjit::copy_if(items.begin(), items.end(), result.begin(), _1 < limit);
      EXPECT_TRUE(same_items(up_to(result, end), expected));
      EXPECT_EQ(*end, -1);
      std::erase_if(host, _1 < limit);
      EXPECT_TRUE(same_items(
          up_to(items, hipjit::remove_if(items.begin(), items.end(), _1 < limit)), host));
    }
  }
}

TEST_F(Select, PartitionsStably) {
  for (const std::size_t size : k_sizes) {
    Ints host = ints_below(1000, size);
    device_vector<int> items(host);
    device_vector<int> low(size);
    device_vector<int> high(size);
    const auto ends =
        hipjit::partition_copy(items.begin(), items.end(), low.begin(), high.begin(), _1 < 300);
    const auto middle = hipjit::stable_partition(items.begin(), items.end(), _1 < 300);
    const auto border = std::stable_partition(host.begin(), host.end(), _1 < 300);
    EXPECT_EQ(middle - items.begin(), border - host.begin());
    EXPECT_TRUE(same_items(items.to_host(), host));
    EXPECT_TRUE(same_items(up_to(low, ends.first), Ints(host.begin(), border)));
    EXPECT_TRUE(same_items(up_to(high, ends.second), Ints(border, host.end())));
  }
}

TEST_F(Select, KeepsTheFirstOfEachRun) {
  for (const std::size_t size : k_sizes) {
    const Ints host = ints_below(3, size);
    device_vector<int> keys(host);
    device_vector<long> values(size);
    hipjit::sequence(values.begin(), values.end());
    device_vector<int> copied(size);
    const auto end = hipjit::unique_copy(keys.begin(), keys.end(), copied.begin());
    const auto ends = hipjit::unique_by_key(keys.begin(), keys.end(), values.begin());
    Ints heads;
    std::vector<long> places;
    for (std::size_t i = 0; i < size; ++i) {
      if (i > 0 && host[i] == host[i - 1]) continue;
      heads.push_back(host[i]);
      places.push_back(static_cast<long>(i));
    }
    EXPECT_TRUE(same_items(up_to(copied, end), heads));
    EXPECT_TRUE(same_items(up_to(keys, ends.first), heads));
    EXPECT_TRUE(same_items(up_to(values, ends.second), places));
  }
}

TEST_F(Select, TakesStencilsBytesAndComputedItems) {
  const Ints host = ints_below(100, 70'001);
  const device_vector<std::int8_t> bytes(host);
  device_vector<std::int8_t> kept = bytes;
  std::vector<std::int8_t> expected(host.begin() + 1, host.end());
  expected.erase(std::unique(expected.begin(), expected.end(), _1 / 50 == _2 / 50), expected.end());
  expected.insert(expected.begin(), static_cast<std::int8_t>(host[0]));
  EXPECT_TRUE(same_items(
      up_to(kept, hipjit::unique(kept.begin() + 1, kept.end(), _1 / 50 == _2 / 50)), expected));

  // The host takes these for ints, and the device finds doubles.
  const auto halves =
      hipjit::make_transform_iterator(hipjit::make_counting_iterator(0), op("a * 0.5"));
  device_vector<double> places(host.size());
  const auto end = hipjit::copy_if(halves, halves + 70'001, bytes.begin(), places.begin(), _1 == 7);
  std::vector<double> sevens;
  for (int i = 0; i < 70'001; ++i) {
    if (host[i] == 7) sevens.push_back(i * 0.5);
  }
  EXPECT_TRUE(same_items(up_to(places, end), sevens));
}

TEST_F(Select, MovesHugeItems) {
  std::vector<Huge> host = huge_items(ints_below(2, 301));
  device_vector<Huge> items(host);
  hipjit::stable_partition(items.begin(), items.end(), op("a.key"));
  std::ranges::stable_partition(host, &Huge::key);
  EXPECT_TRUE(same_items(items.to_host(), host));
}

TEST_F(Merge, IsStableAtAnyBalance) {
  const std::pair<int, int> shapes[] = {{0, 0},    {0, 5000},    {5000, 0},
                                        {1, 9000}, {3840, 3840}, {150'001, 99'999}};
  for (const auto& [a_count, b_count] : shapes) {
    Ints keys = sorted(ints_below(2000, a_count, 1));
    std::ranges::copy(sorted(ints_below(1000, b_count, 2)), std::back_inserter(keys));
    const device_vector<int> both(keys);
    const auto border = both.begin() + a_count;
    device_vector<int> merged(keys.size());
    device_vector<int> origins(keys.size());
    const auto ends = hipjit::merge_by_key(
        both.begin(), border, border, both.end(), hipjit::make_counting_iterator(0),
        hipjit::make_counting_iterator(a_count), merged.begin(), origins.begin());
    EXPECT_EQ(ends.second, origins.end());
    Ints order(keys.size());
    std::iota(order.begin(), order.end(), 0);
    std::inplace_merge(order.begin(), order.begin() + a_count, order.end(),
                       [&](int a, int b) { return keys[a] < keys[b]; });
    EXPECT_TRUE(same_items(origins.to_host(), order));
    std::inplace_merge(keys.begin(), keys.begin() + a_count, keys.end());
    EXPECT_TRUE(same_items(merged.to_host(), keys));
  }
}

TEST_F(Merge, LosesNothingOfUnsortedRanges) {
  for (const int count : {100, 9000, 70'000}) {
    const device_vector<int> keys(ints_below(1000, 2 * count));
    device_vector<int> merged(keys.size());
    device_vector<int> origins(keys.size());
    const auto border = keys.begin() + count;
    hipjit::merge_by_key(keys.begin(), border, border, keys.end(),
                         hipjit::make_counting_iterator(0), hipjit::make_counting_iterator(count),
                         merged.begin(), origins.begin());
    std::vector<bool> seen(keys.size());
    for (const int origin : origins.to_host()) seen.at(origin) = true;
    EXPECT_EQ(std::ranges::count(seen, true), 2 * count);
  }
}

TEST_F(Merge, TakesHugeKeysAndAComparator) {
  const auto a = huge_items(sorted(ints_below(50, 100, 1)));
  const auto b = huge_items(sorted(ints_below(50, 77, 2)));
  const device_vector<Huge> on_a(a);
  const device_vector<Huge> on_b(b);
  device_vector<Huge> merged(177);
  hipjit::merge(on_a.begin(), on_a.end(), on_b.begin(), on_b.end(), merged.begin(),
                hipjit::by("a.key"));
  std::vector<Huge> expected(177);
  std::ranges::merge(a, b, expected.begin(), {}, &Huge::key, &Huge::key);
  EXPECT_TRUE(same_items(merged.to_host(), expected));
}

TEST_F(Merge, AgreesWithSortAndSearchOnNans) {
  const device_vector<float> a{-1, 2, NAN};
  const device_vector<int> b{0, 3};
  device_vector<float> merged(5);
  hipjit::merge(a.begin(), a.end(), b.begin(), b.end(), merged.begin());
  EXPECT_THAT(merged.to_host(), ElementsAre(-1, 0, 2, 3, testing::IsNan()));
  EXPECT_TRUE(hipjit::is_sorted(merged.begin(), merged.end()));
  EXPECT_EQ(hipjit::upper_bound(merged.begin(), merged.end(), 9.0F), merged.end() - 1);
  merged[1] = NAN;
  EXPECT_EQ(hipjit::is_sorted_until(merged.begin(), merged.end()), merged.begin() + 2);
}

TEST_F(Merge, SortsZippedArrays) {
  device_vector<int> major{2, 1, 2, 1};
  device_vector<float> minor{5, 7, 3, 6};
  const auto both = hipjit::make_zip_iterator(major.begin(), minor.rbegin());
  hipjit::stable_sort(both, both + 4);
  EXPECT_THAT(major.to_host(), ElementsAre(1, 1, 2, 2));
  EXPECT_THAT(minor.to_host(), ElementsAre(7, 6, 5, 3));
}

TEST_F(Search, FindsTheFirstMatchInAnyStretch) {
  const int count = hipjit::Device().is_gpu() ? 80'000'000 : 1'200'000;
  device_vector<std::int8_t> items(count);
  EXPECT_EQ(hipjit::find(items.begin(), items.end(), 1), items.end());
  EXPECT_EQ(hipjit::find(items.begin(), items.begin(), 0), items.begin());
  for (const int place : {count - 1, count / 2, 65'536, 65'535, 1, 0}) {
    items[place] = 1;
    EXPECT_EQ(hipjit::find(items.begin(), items.end(), 1) - items.begin(), place);
  }
}

TEST_F(Search, AnswersQuestionsAboutRanges) {
  const device_vector<int> items{1, 3, 9, 4, 1, 9};
  const auto first = items.begin();
  const auto last = items.end();
  EXPECT_TRUE(hipjit::any_of(first, last, _1 < 2));
  EXPECT_TRUE(hipjit::none_of(first, last, _1 < 1));
  EXPECT_TRUE(hipjit::all_of(first, first, _1 < 0));
  EXPECT_FALSE(hipjit::all_of(first, last, _1 < 9));
  EXPECT_TRUE(hipjit::is_partitioned(first, first + 4, _1 < 4));
  EXPECT_FALSE(hipjit::is_partitioned(first, last, _1 < 4));
  EXPECT_EQ(hipjit::mismatch(first, first + 2, first + 4).second, first + 5);
  EXPECT_TRUE(hipjit::equal(first, last, first));
  EXPECT_EQ(hipjit::minmax_element(first, first).first, first);

  const Ints host = ints_below(5000, 100'003);
  const device_vector<int> many(host);
  const auto extremes = hipjit::minmax_element(many.begin(), many.end());
  EXPECT_EQ(extremes.first - many.begin(), std::ranges::min_element(host) - host.begin());
  EXPECT_EQ(extremes.second - many.begin(), std::ranges::max_element(host) - host.begin());
}

TEST_F(Search, FindsBoundsOfEveryValue) {
  for (const std::size_t size : {0, 1, 2, 3, 64, 1001}) {
    const Ints host = sorted(ints_below(300, size));
    const device_vector<int> items(host);
    const auto values = hipjit::make_counting_iterator(-1);
    device_vector<int> found(302);
    const auto expected = [&](auto answer) {
      return Ints(generated(302, [&, value = -1](std::uint64_t) mutable {
        return static_cast<int>(answer(value++));
      }));
    };
    hipjit::lower_bound(items.begin(), items.end(), values, values + 302, found.begin());
    EXPECT_TRUE(same_items(found.to_host(), expected([&](int x) {
                             return std::ranges::lower_bound(host, x) - host.begin();
                           })));
    hipjit::upper_bound(items.begin(), items.end(), values, values + 302, found.begin());
    EXPECT_TRUE(same_items(found.to_host(), expected([&](int x) {
                             return std::ranges::upper_bound(host, x) - host.begin();
                           })));
    hipjit::binary_search(items.begin(), items.end(), values, values + 302, found.begin());
    EXPECT_TRUE(same_items(found.to_host(),
                           expected([&](int x) { return std::ranges::binary_search(host, x); })));
  }
  const device_vector<int> falling{9, 5, 5, 1};
  const auto fives = hipjit::equal_range(falling.begin(), falling.end(), 5, hipjit::greater<int>());
  EXPECT_EQ(fives, hipjit::make_pair(falling.begin() + 1, falling.begin() + 3));
}

TEST_F(Numeric, ReducesAndScansTransformedItems) {
  const Ints host = ints_below(10, 10'007);
  const device_vector<int> items(host);
  const auto first = items.begin();
  const auto last = items.end();
  const int squares = std::inner_product(host.begin(), host.end(), host.begin(), 0);
  EXPECT_EQ(hipjit::count(first, last, 3), std::ranges::count(host, 3));
  EXPECT_EQ(hipjit::count_if(first, last, op("a * 0.25")),
            host.size() - std::ranges::count(host, 0));
  EXPECT_EQ(hipjit::inner_product(first, last, first, 5), squares + 5);
  EXPECT_EQ(hipjit::transform_reduce(first, last, -_1, -100, hipjit::maximum<>{}), 0);

  device_vector<float> sums(host.size());
  hipjit::transform_inclusive_scan(first, last, sums.begin(), op("a * a * 0.5F"), hipjit::plus<>{});
  EXPECT_EQ(sums.back(), static_cast<float>(squares) / 2);
  hipjit::transform_exclusive_scan(first, last, sums.begin(), hipjit::square<>{}, 1,
                                   hipjit::plus<>{});
  EXPECT_EQ(sums.back(), 1 + squares - host.back() * host.back());
}

TEST_F(Numeric, ExtremaKeepTheirOperandsNegations) {
  const device_vector<int> items(10'007, 5);
  EXPECT_EQ(hipjit::transform_reduce(items.begin(), items.end(), -_1, -100, op("a < b ? b : a")),
            -5);
  device_vector<int> result(items.size());
  const auto three = hipjit::make_zip_iterator(items.begin(), items.begin(), items.begin());
  hipjit::transform(three, three + 10'007, result.begin(),
                    hipjit::zip_function(op("max(max(-a, -b), -c)")));
  EXPECT_TRUE(same_items(result.to_host(), Ints(items.size(), -5)));
}

TEST_F(Numeric, CountsInFewAndManyBins) {
  for (const auto& [size, bins] : {std::pair{0, 3}, {1000, 7}, {200'003, 256}, {50'001, 100'000}}) {
    const Ints host = ints_below(bins + 2, size);
    const device_vector<int> items(host);
    device_vector<int> counts(bins, -1);
    hipjit::histogram(items.begin(), items.end(), counts.begin(), counts.end(), _1 - 1);
    Ints expected(bins + 2);
    for (const int item : host) ++expected[item];
    EXPECT_TRUE(same_items(counts.to_host(), Ints(expected.begin() + 1, expected.end() - 1)));
  }
  const device_vector<float> reals{-1.5F, -1, 0, 0.99F, 1, 2, NAN, INFINITY};
  device_vector<long> counts(3);
  hipjit::histogram_even(reals.begin(), reals.end(), counts.begin(), counts.end(), -1, 2);
  EXPECT_THAT(counts.to_host(), ElementsAre(1, 2, 1));
  const device_vector<double> huge{-7e307, 0, 1, 2e307, 7e307, 9e307};
  hipjit::histogram_even(huge.begin(), huge.end(), counts.begin(), counts.end(), -8e307, 8e307);
  EXPECT_THAT(counts.to_host(), ElementsAre(1, 3, 1));
  EXPECT_THAT(refusal([&] {
                hipjit::histogram_even(reals.begin(), reals.end(), counts.begin(), counts.end(), 2,
                                       2);
              }),
              HasSubstr("must rise"));
}

TEST_F(Numeric, CountsBeyond32Bits) {
  constexpr long k_count = 4'500'000'000;
  const hipjit::Device device;
  if (!device.is_gpu() || device.properties().total_memory < 2 * k_count)
    GTEST_SKIP() << "it takes a GPU with 9 GB";
  const auto index = hipjit::make_counting_iterator(0L);
  EXPECT_EQ(*hipjit::find(index, index + k_count, k_count - 7), k_count - 7);
  EXPECT_EQ(hipjit::count_if(index, index + k_count, _1 >= 5), k_count - 5);
  device_vector<long> few(2);
  hipjit::histogram(index, index + k_count, few.begin(), few.end(), _1 >= 5);
  EXPECT_THAT(few.to_host(), ElementsAre(5, k_count - 5));

  device_vector<std::uint8_t> bytes(k_count, hipjit::no_init);
  EXPECT_EQ(hipjit::copy_if(index, index + k_count, bytes.begin(), _1 >= 5), bytes.end() - 5);
  EXPECT_TRUE(hipjit::equal(bytes.begin(), bytes.end() - 5, index, _1 == (_2 + 5) % 256));
  hipjit::merge(index, index + k_count / 2, index, index + k_count / 2, bytes.begin());
  EXPECT_TRUE(hipjit::equal(bytes.begin(), bytes.end(), index, _1 == _2 / 2 % 256));
}

TEST_F(Folds, LoseNoUpdateOfNeighbouringHalves) {
  constexpr int k_cells = 33;
  device_vector<hipjit::half> cells(k_cells + 2, 0);
  const auto index = hipjit::make_counting_iterator(0);
  hipjit::for_each(
      index, index + 2000 * k_cells,
      op("atomic_sum(&cells[1 + a % n], 1)").with("cells", cells.data()).with("n", k_cells));
  std::vector<hipjit::half> expected(k_cells + 2, 2000);
  expected.front() = expected.back() = 0;
  EXPECT_TRUE(same_items(cells.to_host(), expected));
}

TEST_F(Folds, LoseNoUpdateOfComplexDoubles) {
  using Complex = hipjit::complex<double>;
  constexpr int k_count = 40'000;
  device_vector<Complex> cells(2, Complex(1, 0));
  device_vector<Complex> seen(k_count);
  // Each product turns the cell by a quarter, so a lost or torn one unbalances the old values.
  hipjit::tabulate(seen.begin(), seen.end(),
                   op("atomic_sum(&cells[1], {1, -2}); return atomic_product(&cells[0], {0, 1});")
                       .with("cells", cells.data()));
  EXPECT_THAT(cells.to_host(), ElementsAre(Complex(1, 0), Complex(1 + k_count, -2 * k_count)));
  const std::vector<Complex> olds = seen.to_host();
  for (const Complex& turn : {Complex(1, 0), Complex(0, 1), Complex(-1, 0), Complex(0, -1)})
    EXPECT_EQ(std::ranges::count(olds, turn), k_count / 4);
}

TEST_F(Folds, PropagateNans) {
  device_vector<float> cells{0, NAN, 0};
  const device_vector<float> items{3, NAN, -2};
  hipjit::for_each(items.begin(), items.end(),
                   op("atomic_min(cells, a); atomic_max(cells + 1, 1); if (a == a) "
                      "atomic_min(cells + 2, a); return;")
                       .with("cells", cells.data()));
  EXPECT_THAT(cells.to_host(), ElementsAre(testing::IsNan(), testing::IsNan(), -2));
}

}  // namespace
}  // namespace test

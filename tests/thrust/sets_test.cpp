// Set operations and shuffles.
#include <map>
#include <random>

#include "thrust/support.hpp"

namespace test {
namespace {

using Sets = OnDevice;
using Shuffle = OnDevice;

struct Tagged {
  int key, tag;

  bool operator==(const Tagged&) const = default;
};
HIPJIT_STRUCT(Tagged, key, tag);

/// The tags show which of several equal items was taken.
std::vector<Tagged> tagged(const Ints& keys, int first_tag) {
  std::vector<Tagged> items;
  for (const int key : sorted(keys)) items.push_back({key, first_tag++});
  return items;
}

template <class Ours, class Standard>
void expect_as_standard(Ours ours, Standard standard) {
  for (const auto& [size1, size2, limit] : {std::tuple{0, 0, 1},
                                            {0, 5, 3},
                                            {33, 0, 9},
                                            {700, 300, 1},
                                            {1000, 1500, 40},
                                            {20'011, 9'000, 30'000}}) {
    const auto a = tagged(ints_below(limit, size1, 1), 0),
               b = tagged(ints_below(limit, size2, 2), 1'000'000);
    std::vector<Tagged> expected;
    standard(a, b, std::back_inserter(expected), {}, &Tagged::key, &Tagged::key);
    const device_vector<Tagged> first(a), second(b);
    device_vector<Tagged> result(a.size() + b.size());
    const auto end = ours(first.begin(), first.end(), second.begin(), second.end(), result.begin(),
                          op("a.key < b.key"));
    EXPECT_TRUE(up_to(result, end) == expected) << size1 << " and " << size2 << " below " << limit;
  }
}

TEST_F(Sets, TakeTheItemsThatTheStandardLibraryTakes) {
  expect_as_standard([](const auto&... all) { return hipjit::set_union(all...); },
                     std::ranges::set_union);
  expect_as_standard([](const auto&... all) { return hipjit::set_intersection(all...); },
                     std::ranges::set_intersection);
  expect_as_standard([](const auto&... all) { return hipjit::set_difference(all...); },
                     std::ranges::set_difference);
  expect_as_standard([](const auto&... all) { return hipjit::set_symmetric_difference(all...); },
                     std::ranges::set_symmetric_difference);
}

TEST_F(Sets, KeepEachRangesTypeAndItsValues) {
  const device_vector<int> whole{5, 3, 3, 1}, values1{50, 30, 31, 10};
  const device_vector<double> mixed{3, 2.5, 1}, values2{-3, -2.5, -1};
  device_vector<double> keys(5), values(5);
  hipjit::set_union_by_key(whole.begin(), whole.end(), mixed.begin(), mixed.end(), values1.begin(),
                           values2.begin(), keys.begin(), values.begin(), hipjit::greater<>{});
  EXPECT_THAT(keys.to_host(), ElementsAre(5, 3, 3, 2.5, 1));
  EXPECT_THAT(values.to_host(), ElementsAre(50, 30, 31, -2.5, 10));
  const auto ends = hipjit::set_intersection_by_key(whole.begin(), whole.end(), mixed.begin(),
                                                    mixed.end(), values1.begin(), keys.begin(),
                                                    values.begin(), hipjit::greater<>{});
  EXPECT_THAT(up_to(values, ends.second), ElementsAre(30, 10));
}

TEST_F(Sets, RefuseARangeThatIsTooShort) {
  const device_vector<int> a{1, 2, 3}, b{3, 4};
  device_vector<int> result(3, 9);
  EXPECT_THAT(
      refusal([&] { hipjit::set_union(a.begin(), a.end(), b.begin(), b.end(), result.begin()); }),
      HasSubstr("needs 4 items"));
  EXPECT_THAT(refusal([&] {
                hipjit::set_union(a.begin(), a.end(), b.begin(), b.end() + 1,
                                  hipjit::make_discard_iterator());
              }),
              HasSubstr("only 2"));
  EXPECT_THAT(result.to_host(), ElementsAre(9, 9, 9));
}

TEST_F(Shuffle, PermutesByTheGeneratorAlone) {
  for (const std::size_t size : {0, 1, 33, 8192, 20'011}) {
    Ints rising(size);
    std::iota(rising.begin(), rising.end(), 0);
    device_vector<int> items(rising), copied(size);
    std::mt19937 generator(7);
    hipjit::shuffle_copy(items.begin(), items.end(), copied.begin(), std::mt19937(7));
    hipjit::shuffle(items.begin(), items.end(), generator);
    EXPECT_TRUE(items == copied);
    EXPECT_TRUE(same_items(sorted(items.to_host()), rising));
    hipjit::shuffle_copy(hipjit::make_counting_iterator(0),
                         hipjit::make_counting_iterator(int(size)), copied.begin(), generator);
    EXPECT_EQ(items == copied, size < 2);
  }
}

TEST_F(Shuffle, GivesEveryOrderEquallyOften) {
  constexpr int k_orders = 24, k_each = 100;
  hipjit::default_random_engine engine(1);
  device_vector<int> items(4);
  std::map<Ints, int> counts;
  for (int round = 0; round < k_orders * k_each; ++round) {
    hipjit::shuffle_copy(hipjit::make_counting_iterator(0), hipjit::make_counting_iterator(4),
                         items.begin(), engine);
    ++counts[items.to_host()];
  }
  double chi_squared = 0;
  for (const auto& [order, count] : counts)
    chi_squared += double(count - k_each) * (count - k_each) / k_each;
  EXPECT_EQ(counts.size(), std::size_t{k_orders});
  EXPECT_LT(chi_squared, 49.7);  // The 99.9th percentile for 23 degrees of freedom.
}

}  // namespace
}  // namespace test

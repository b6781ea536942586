// The algorithms on the indexed map, placeholders, random numbers, memory, and what is refused.
#include <cmath>
#include <list>
#include <sstream>

#include "thrust/support.hpp"

namespace test {
namespace {

using Elementwise = OnDevice;
using Placeholders = OnDevice;
using Random = OnDevice;
using Memory = OnDevice;
using Refusals = OnDevice;

TEST_F(Elementwise, FillsAndCountsAtAnyAlignment) {
  for (const int skip : {0, 1}) {
    device_vector<int> items(5003, -1);
    hipjit::sequence(items.begin() + skip, items.end() - 1, 10, -3);
    hipjit::fill(items.begin() + 100 + skip, items.begin() + 4200, items[2]);
    Ints expected(5003, -1);
    for (int i = skip; i < 5002; ++i) expected[i] = 10 - 3 * (i - skip);
    std::fill(expected.begin() + 100 + skip, expected.begin() + 4200, expected[2]);
    EXPECT_TRUE(same_items(items.to_host(), expected));
  }
  device_vector<double> reals(3);
  hipjit::sequence(reals.begin(), reals.end(), 1, 0.25);
  EXPECT_THAT(reals.to_host(), ElementsAre(1, 1.25, 1.5));
}

TEST_F(Elementwise, GeneratesEachItemOnce) {
  device_vector<int> next(1, 0);
  device_vector<int> items(4099);
  hipjit::generate(items.begin(), items.end(), op("atomic_sum(next, 1)").with("next", next.data()));
  Ints expected(items.size());
  std::iota(expected.begin(), expected.end(), 0);
  EXPECT_TRUE(same_items(sorted(items.to_host()), expected));
}

TEST_F(Elementwise, ScattersGathersAndReverses) {
  for (const std::size_t size : {0, 1, 2, 9001}) {
    Ints host = ints_below(1000, size);
    Ints order(size);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::shuffle(order, std::minstd_rand(1));
    const device_vector<int> items(host);
    const device_vector<int> map(order);
    device_vector<int> scattered(size);
    device_vector<int> back(size);
    hipjit::scatter(items.begin(), items.end(), map.begin(), scattered.begin());
    EXPECT_EQ(hipjit::gather(map.begin(), map.end(), scattered.begin(), back.begin()), back.end());
    EXPECT_TRUE(same_items(back.to_host(), host));
    if (size > 0) {
      EXPECT_EQ(scattered[order[0]], host[0]);
    }
    hipjit::reverse(back.begin(), back.end());
    std::ranges::reverse(host);
    EXPECT_TRUE(same_items(back.to_host(), host));
  }
}

TEST_F(Elementwise, ConditionalFormsComputeNothingElse) {
  Ints host = ints_below(3, 5000);
  const device_vector<int> items(host);
  device_vector<int> result(host.size(), -1);
  // Where the item is zero, this would read far outside the array.
  hipjit::gather_if(hipjit::make_transform_iterator(items.begin(), op<long>("a ? a : 1L << 45")),
                    hipjit::make_transform_iterator(items.end(), op<long>("a ? a : 1L << 45")),
                    items.begin(), items.begin(), result.begin());
  hipjit::transform_if(items.begin(), items.end(), result.begin(), 50 / _1, _1 == 2);
  hipjit::replace(result.begin(), result.end(), -1, 7);
  Ints expected;
  for (const int item : host) expected.push_back(item == 0 ? 7 : item == 2 ? 25 : host[1]);
  EXPECT_TRUE(same_items(result.to_host(), expected));
}

TEST_F(Elementwise, TakesDifferencesAlsoInPlace) {
  for (const std::size_t size : k_sizes) {
    Ints host = ints_below(1000, size);
    device_vector<int> items(host);
    device_vector<int> result(size);
    hipjit::adjacent_difference(items.begin(), items.end(), result.begin());
    hipjit::adjacent_difference(items.begin(), items.end(), items.begin());
    std::adjacent_difference(host.begin(), host.end(), host.begin());
    EXPECT_TRUE(same_items(result.to_host(), host));
    EXPECT_TRUE(same_items(items.to_host(), host));
  }
  const device_vector<float> reals{1.5F, 2, 1};
  device_vector<float> rises(3);
  hipjit::adjacent_difference(reals.begin(), reals.end(), rises.begin(), _1 > _2);
  EXPECT_THAT(rises.to_host(), ElementsAre(1.5F, 1, 0));
}

TEST_F(Elementwise, IteratorsNestOnBothSides) {
  const Ints host = ints_below(100, 3000);
  const device_vector<int> items(host);
  device_vector<float> halves(3000);
  device_vector<int> places(3000);
  const auto in = hipjit::make_zip_iterator(items.rbegin(), hipjit::make_counting_iterator(0));
  const auto out = hipjit::make_zip_iterator(
      hipjit::make_transform_output_iterator(halves.begin(), _1 * 0.5F), places.rbegin());
  hipjit::copy(in, in + 3000, out);
  const auto [item, place] = in[5];
  EXPECT_EQ(item, host[2994]);
  EXPECT_EQ(halves[place], static_cast<float>(item) / 2);
  EXPECT_EQ(places[2994], 5);
}

TEST_F(Placeholders, MeanTheSameOnHostAndDevice) {
  const auto formula = (_1 * _2 + 3) % 7 - (-_3 >> 1 ^ ~_1) + (_2 != 0 && 100 / _2 > 20);
  const Ints x = ints_below(9, 500, 1);
  const Ints y = ints_below(9, 500, 2);
  const device_vector<int> on_x(x);
  device_vector<int> on_y(y);
  const auto all = hipjit::make_zip_iterator(on_x.begin(), on_y.begin(), on_x.begin());
  hipjit::transform(all, all + 500, on_y.begin(), hipjit::make_zip_function(formula));
  hipjit::for_each(on_y.begin(), on_y.end(), _1 *= 2);
  Ints expected;
  for (int i = 0; i < 500; ++i) {
    const int plain = (x[i] * y[i] + 3) % 7 - (-x[i] >> 1 ^ ~x[i]) + (y[i] != 0 && 100 / y[i] > 20);
    EXPECT_EQ(formula(x[i], y[i], x[i]), plain);
    expected.push_back(2 * plain);
  }
  EXPECT_TRUE(same_items(on_y.to_host(), expected));
}

TEST_F(Placeholders, TheirValuesAreArguments) {
  std::vector<std::string> objects;
  const auto policy = hipjit::par.compiling_for(hipjit::Device().properties().target, &objects);
  float* const none = nullptr;
  for (const float s : {2.0F, 3.0F})
    hipjit::transform(policy, none, none + 9, none, none, _1 * _2 + s);
  ASSERT_EQ(objects.size(), 2);
  EXPECT_TRUE(objects[0] == objects[1]);
}

TEST_F(Random, EnginesMatchTheStandardLibrary) {
  for (const unsigned seed : {0U, 1U, 123456U, 2147483647U, 4000000000U}) {
    hipjit::minstd_rand own(seed);
    std::minstd_rand standard(seed);
    for (const unsigned skipped : {0, 1, 2, 77, 100'000}) {
      own.discard(skipped);
      standard.discard(skipped);
      EXPECT_EQ(own(), standard());
    }
  }
  hipjit::linear_congruential_engine<unsigned, 1664525, 1013904223, 0> own(5);
  std::linear_congruential_engine<unsigned, 1664525, 1013904223, 0> standard(5);
  own.discard(1234);
  standard.discard(1234);
  EXPECT_EQ(own(), standard());

  device_vector<unsigned> drawn(10'000);
  hipjit::tabulate(drawn.begin(), drawn.end(), HIPJIT_LAMBDA((long i) {
                     hipjit::minstd_rand engine;
                     engine.discard(i);
                     return engine();
                   }));
  EXPECT_EQ(drawn.back(), 399268537U);  // The C++ standard requires this one.
}

template <class Distribution>
auto drawn_on_both(const Distribution& distribution) {
  hipjit::default_random_engine engine(42);
  const auto random = hipjit::make_random_iterator(engine, distribution);
  std::vector<typename Distribution::result_type> expected(20'003);
  for (auto& item : expected) item = distribution(engine);
  expected.erase(expected.begin(), expected.begin() + 3);
  const device_vector<typename Distribution::result_type> items(random + 3, random + 20'003);
  EXPECT_TRUE(same_items(items.to_host(), expected));
  std::ranges::sort(expected);
  return expected;
}

TEST_F(Random, DistributionsGiveExactlyTheHostsValues) {
  const auto dice = drawn_on_both(hipjit::uniform_int_distribution<long>(-1, 4));
  EXPECT_THAT((std::array{dice[0], dice[9500], dice[10'500], dice.back()}),
              ElementsAre(-1, 1, 2, 4));
  const auto wide = drawn_on_both(hipjit::uniform_int_distribution<long>(INT64_MIN, INT64_MAX));
  EXPECT_NEAR(static_cast<double>(wide[5000]) / 0x1p63, -0.5, 0.03);
  const auto reals = drawn_on_both(hipjit::uniform_real_distribution<float>(-2, 6));
  EXPECT_TRUE(reals[0] >= -2 && reals.back() < 6);
  EXPECT_NEAR(reals[5000], 0, 0.1);
  const auto normal = drawn_on_both(hipjit::normal_distribution<double>(10, 3));
  EXPECT_NEAR(normal[16'827], 13, 0.1);
}

TEST_F(Random, NormalQuantilesInvertTheErrorFunction) {
  for (const double p : {3e-10, 1e-5, 0.024, 0.025, 0.3, 0.5, 0.9, 0.99, 0.999999})
    EXPECT_NEAR(std::erfc(-hipjit::detail::normal_quantile(p) / std::sqrt(2)) / 2, p, p * 1e-7);
}

TEST_F(Memory, CopiesBetweenHostAndDevice) {
  const std::list<int> list{1, 2, 3, 4};
  device_vector<int> items(4);
  hipjit::copy(list.begin(), list.end(), items.begin());
  hipjit::host_vector<float, hipjit::pinned_allocator<float>> pinned(4);
  hipjit::reverse_copy(items.begin(), items.end(), pinned.begin());
  EXPECT_THAT(pinned, ElementsAre(4, 3, 2, 1));
  hipjit::copy_n(pinned.begin(), 2, items.begin());

  std::ostringstream text;
  hipjit::copy(items.begin(), items.end(), std::ostream_iterator<int>(text, " "));
  EXPECT_EQ(text.str(), "4 3 3 4 ");
  hipjit::host_vector<double> host = items;
  EXPECT_THAT(host, ElementsAre(4, 3, 3, 4));
  host.push_back(5);
  items = host;
  host = items;
  EXPECT_THAT(host, ElementsAre(4, 3, 3, 4, 5));
}

TEST_F(Memory, ShiftsItemsWithinTheirVector) {
  Ints host = ints_below(1000, 1'000'000);
  device_vector<int> items(host);
  hipjit::copy(items.begin() + 3, items.end(), items.begin());
  std::copy(host.begin() + 3, host.end(), host.begin());
  EXPECT_TRUE(same_items(items.to_host(), host));
}

TEST_F(Memory, AllocatesAndCasts) {
  const hipjit::device_ptr<int> items = hipjit::device_malloc<int>(10);
  hipjit::sequence(items, items + 10, 10, -3);
  auto at = hipjit::device_pointer_cast(hipjit::raw_pointer_cast(items));
  hipjit::advance(at, 4);
  EXPECT_EQ(*at, -2);
  EXPECT_EQ(hipjit::distance(items, at), 4);
  EXPECT_EQ(&hipjit::raw_reference_cast(items[4]), at.get());
  EXPECT_THAT(refusal([&] { hipjit::fill_n(items, 11, 0); }), HasSubstr("has only 10"));
  hipjit::device_free(items);
  hipjit::device_free(hipjit::device_malloc(100));
  EXPECT_THROW(hipjit::device_malloc<int>(SIZE_MAX / 2), hipjit::system_error);
}

TEST_F(Refusals, MismatchedLengthsWriteNothing) {
  const device_vector<int> ten{0, 1, 2, 3, 4, 5, 6, 7, 8, 9};
  device_vector<int> four(4, -1);
  device_vector<int> room(20, -1);
  const auto first = ten.begin();
  const auto last = ten.end();
  const std::function<void()> calls[] = {
      [&] { hipjit::copy(first, last, four.begin()); },
      [&] { hipjit::copy(first, last, four.rbegin()); },
      [&] { hipjit::copy(first, last + 1, room.begin()); },
      [&] { hipjit::transform(first, last, four.begin(), room.begin(), _1 + _2); },
      [&] { hipjit::scatter(first, last, four.begin(), room.begin()); },
      [&] { hipjit::reverse(four.begin(), four.end() + 2); },
      [&] { hipjit::inclusive_scan(first, last, four.begin()); },
      [&] { hipjit::sort_by_key(room.begin(), room.end(), four.begin()); },
      [&] { hipjit::merge(first, last, first, last, room.begin() + 1); },
      [&] { hipjit::lower_bound(first, last, first, last, four.begin()); },
      [&] { hipjit::copy_if(first, last, four.begin(), _1 < 5); },
      [&] { hipjit::partition_copy(first, last, room.begin(), four.begin(), _1 < 5); },
      [&] { hipjit::reduce_by_key(first, last, first, room.begin(), four.begin()); }};
  for (const auto& call : calls) EXPECT_THAT(refusal(call), HasSubstr("mismatched lengths"));
  EXPECT_THAT(refusal([&] { hipjit::fill(room.end(), room.begin(), 0); }),
              HasSubstr("ends 20 items before"));
  EXPECT_EQ(four.to_host(), Ints(4, -1));
  EXPECT_EQ(room.to_host(), Ints(20, -1));
  EXPECT_EQ(hipjit::copy_if(first, last, four.begin(), _1 < 4), four.end());
}

TEST_F(Refusals, MemoryOfTheWrongPlaceWritesNothing) {
  const hipjit::Device device =
      hipjit::Device().id() == "cpu" ? hipjit::Device("cpu:wave32") : hipjit::Device();
  device_vector<int> items(4, 1, device);
  Ints host(4, 2);
  device_vector<int> elsewhere(
      4, 3, hipjit::Device(device.id() == "cpu:wave64" ? "cpu:wave32" : "cpu:wave64"));
  EXPECT_THAT(refusal([&] { hipjit::transform(host.begin(), host.end(), items.begin(), -_1); }),
              HasSubstr("is a host pointer"));
  EXPECT_THAT(refusal([&] { hipjit::copy_if(items.begin(), items.end(), host.data(), _1); }),
              HasSubstr("is a host pointer"));
  EXPECT_THAT(refusal([&] { hipjit::copy(items.begin(), items.end(), elsewhere.begin()); }),
              HasSubstr("is given memory of " + elsewhere.device().id()));
  EXPECT_EQ(items.to_host(), Ints(4, 1));
  EXPECT_EQ(host, Ints(4, 2));
  EXPECT_EQ(elsewhere.to_host(), Ints(4, 3));
}

}  // namespace
}  // namespace test

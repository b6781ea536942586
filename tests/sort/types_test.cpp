// Types, orders and iterators. Each is sorted on chip and over two levels.

#include <cmath>

#include "sort/support.hpp"

namespace sort_test {

struct Hit {
  float t;
  std::int32_t id;
};
HIPJIT_STRUCT(Hit, t, id);

struct Colour {
  std::uint8_t red, green, blue;
};
HIPJIT_STRUCT(Colour, red, green, blue);

struct Triple {
  std::int32_t x, y, z;
};
HIPJIT_STRUCT(Triple, x, y, z);

struct alignas(64) Aligned {
  std::uint64_t key;
  std::uint64_t rest[7];
};
HIPJIT_STRUCT(Aligned, key, rest);

struct Line {
  std::uint32_t key;
  std::uint32_t rest[15];
};
HIPJIT_STRUCT(Line, key, rest);

struct Page {
  std::uint32_t key;
  std::uint32_t rest[511];
};
HIPJIT_STRUCT(Page, key, rest);

namespace {

using Types = test::OnDevice;
using hipjit::device_vector;

template <class T, class Compare, class Less>
void expect_sorts(const Compare& compare, const Less& less, const Numbers& sizes = {3001}) {
  for (const std::int64_t size : sizes) {
    for (const Pattern pattern : k_patterns) {
      ASSERT_TRUE(sorts(tiny_tiles(), items_from<T>(draw(size, pattern)), compare, less))
          << "pattern " << static_cast<int>(pattern);
    }
  }
}

TEST_F(Types, SignedBytesDescending) { expect_sorts<std::int8_t>(hipjit::greater<>{}, NanFirst()); }
TEST_F(Types, Int64) { expect_sorts<std::int64_t>(hipjit::less<>{}, NanLast()); }
TEST_F(Types, Int128) { expect_sorts<hipjit::int128>(std::less<>(), NanLast()); }
// Random bits hold NaNs of many kinds, whose order shows in their bits.
TEST_F(Types, Half) { expect_sorts<hipjit::half>(hipjit::less<>{}, NanLast()); }
TEST_F(Types, Float8Descending) {
  expect_sorts<hipjit::float8_e4m3>(hipjit::greater<>{}, NanFirst(), {150});
}
TEST_F(Types, Bfloat16) { expect_sorts<hipjit::bfloat16>(hipjit::less<>{}, NanLast(), {150}); }
TEST_F(Types, Pairs) { expect_sorts<hipjit::pair<float, int>>(hipjit::less<>{}, NanLast(), {150}); }

TEST_F(Types, Bools) {
  device_vector<bool> flags(std::vector<bool>{true, false, true, true, false});
  hipjit::sort(flags.begin(), flags.end());
  for (int i = 0; i < 5; ++i) EXPECT_EQ(static_cast<bool>(flags[i]), i >= 2);
}

/// Normal values, which take the map that is even in value, and one in `rarity` special.
template <class T>
std::vector<T> floats(std::int64_t count, unsigned rarity) {
  using Limits = std::numeric_limits<T>;
  const T special[] = {0,
                       -T(0),
                       Limits::quiet_NaN(),
                       -Limits::quiet_NaN(),
                       Limits::signaling_NaN(),
                       Limits::infinity(),
                       -Limits::infinity(),
                       Limits::denorm_min(),
                       -Limits::denorm_min(),
                       Limits::max(),
                       Limits::lowest()};
  std::mt19937 engine(rarity);
  std::vector<T> items(count);
  for (T& item : items) {
    item = engine() % rarity == 0 ? special[engine() % std::size(special)]
           : engine() % 20 == 0   ? special[engine() % 2]
                                  : std::normal_distribution<T>()(engine);
  }
  return items;
}

TEST_F(Types, ZerosAreEqualAndNansComeLastWithTheirBits) {
  for (const unsigned rarity : {1, 10, 1000, 1000000}) {
    for (const std::int64_t count : {150, 3001}) {
      EXPECT_TRUE(sorts(tiny_tiles(), floats<float>(count, rarity), hipjit::less<>{}, NanLast()));
      EXPECT_TRUE(
          sorts(tiny_tiles(), floats<double>(count, rarity), hipjit::greater<>{}, NanFirst()));
    }
  }
}

TEST_F(Types, FloatsOfBothSignsAndManyMagnitudes) {
  std::mt19937_64 engine(1);
  for (const double spread : {0, 9}) {
    std::vector<double> keys(6000);
    for (double& key : keys) {
      std::normal_distribution<double> normal;
      key = engine() % 99 == 0 ? -0.0 : normal(engine) * std::exp(spread * normal(engine));
    }
    EXPECT_TRUE(sorts(tiny_tiles(), keys, hipjit::greater<>{}, std::greater<>()));
  }
}

TEST_F(Types, ByTwoFieldsOneDescending) {
  expect_sorts<Hit>(
      hipjit::by("a.id % 7", hipjit::descending("a.t")), [](const Hit& a, const Hit& b) {
        return a.id % 7 != b.id % 7 ? a.id % 7 < b.id % 7 : hipjit::ordered_before(b.t, a.t);
      });
}

TEST_F(Types, ByMoreBitsThanAPrefixHolds) {
  expect_sorts<Triple>(hipjit::by("a.x >> 28", "a.y >> 26", hipjit::descending("a.z")),
                       [](const Triple& a, const Triple& b) {
                         return std::tuple(a.x >> 28, a.y >> 26, b.z) <
                                std::tuple(b.x >> 28, b.y >> 26, a.z);
                       });
}

TEST_F(Types, ThreeBytesWithALambda) {
  const auto less = HIPJIT_LAMBDA((Colour a, Colour b) { return a.red + a.blue < b.red + b.blue; });
  expect_sorts<Colour>(less, less);
}

TEST_F(Types, AComparatorSeesOnlyRealItems) {
  // Any index but a real one lies far outside the table.
  constexpr unsigned k_first = 1U << 30;
  const auto ranks = items_from<int>(draw(3001, Pattern::many_ties));
  const device_vector<int> table(ranks);
  std::vector<unsigned> indices(ranks.size());
  for (std::size_t i = 0; i < indices.size(); ++i) indices[i] = k_first + i;
  EXPECT_TRUE(
      sorts(tiny_tiles(), indices,
            hipjit::op("table[a - first] < table[b - first]")
                .with("table", table.data())
                .with("first", k_first),
            [&](unsigned a, unsigned b) { return ranks[a - k_first] < ranks[b - k_first]; }));
}

TEST_F(Types, OverAlignedByKey) {
  expect_sorts<Aligned>(hipjit::by("a.key >> 3"),
                        [](const Aligned& a, const Aligned& b) { return a.key >> 3 < b.key >> 3; });
}

TEST_F(Types, SixtyFourBytes) {
  const auto less =
      HIPJIT_LAMBDA((const Line& a, const Line& b) { return a.key >> 1 < b.key >> 1; });
  expect_sorts<Line>(less, less);
}

TEST_F(Types, TwoKilobyteKeysWithValues) {
  const auto less = HIPJIT_LAMBDA((const Page& a, const Page& b) { return a.key < b.key; });
  EXPECT_TRUE(
      sorts_by_key(tiny_tiles(), items_from<Page>(draw(700, Pattern::many_ties)), less, less));
}

TEST_F(Types, TwoKilobyteValues) {
  const auto keys = items_from<unsigned>(draw(700, Pattern::many_ties));
  const auto values = items_from<Page>(draw(700, Pattern::random));
  device_vector<unsigned> sorted_keys(keys);
  device_vector<Page> sorted_values(values);
  hipjit::stable_sort_by_key(tiny_tiles(), sorted_keys.begin(), sorted_keys.end(),
                             sorted_values.begin());
  const Numbers order = stable_order(keys, NanLast());
  EXPECT_TRUE(is_reordered(sorted_keys, keys, order));
  EXPECT_TRUE(is_reordered(sorted_values, values, order));
}

TEST_F(Types, ZippedKeysWithReversedValues) {
  const auto major = items_from<std::int16_t>(draw(3001, Pattern::few_values));
  const auto minor = items_from<float>(draw(3001, Pattern::many_ties));
  const auto values = items_from<int>(draw(3001, Pattern::random));
  device_vector<std::int16_t> sorted_major(major);
  device_vector<float> sorted_minor(minor);
  device_vector<int> reversed_values(values.rbegin(), values.rend());
  const auto keys = hipjit::make_zip_iterator(sorted_major.begin(), sorted_minor.begin());
  hipjit::sort_by_key(tiny_tiles(), keys, keys + 3001,
                      hipjit::make_reverse_iterator(reversed_values.end()));

  Numbers order = stable_order(3001, {0, 3001}, [&](std::int64_t a, std::int64_t b) {
    return hipjit::ordered_before(hipjit::make_pair(major[a], minor[a]),
                                  hipjit::make_pair(major[b], minor[b]));
  });
  EXPECT_TRUE(is_reordered(sorted_major, major, order));
  EXPECT_TRUE(is_reordered(sorted_minor, minor, order));
  std::reverse(order.begin(), order.end());
  EXPECT_TRUE(is_reordered(reversed_values, values, order));
}

}  // namespace
}  // namespace sort_test

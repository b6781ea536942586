// Every kind of type, through a reduce and a scan.
#include <complex>
#include <numeric>

#include "algorithms/support.hpp"

namespace shapes {

struct Rgb {
  std::uint8_t r, g, b;
  bool operator==(const Rgb&) const = default;
};

enum class Side : std::int16_t { left = -1, right = 1 };
HIPJIT_ENUM(Side, left, right);

struct Nested {
  char tag;
  Rgb colors[2];
  Side side;
  alignas(16) double weight;
  std::array<int, 2> counts;
  bool operator==(const Nested&) const = default;
};

#pragma pack(push, 1)
struct Packed {
  char tag;
  std::uint32_t value;
  bool operator==(const Packed& other) const { return tag == other.tag && value == other.value; }
};
#pragma pack(pop)

struct alignas(64) Aligned {
  std::uint32_t value;
  bool operator==(const Aligned&) const = default;
};

template <int count>
struct Large {
  std::uint32_t values[count];
  bool operator==(const Large&) const = default;
};

struct Partial {
  int listed;
  int forgotten;
  double other;
};

}  // namespace shapes

HIPJIT_STRUCT(shapes::Rgb, r, g, b);
HIPJIT_STRUCT(shapes::Nested, weight, tag, colors, side, counts);
HIPJIT_STRUCT(shapes::Packed, tag, value);
HIPJIT_STRUCT(shapes::Aligned, value);
HIPJIT_STRUCT(shapes::Large<512>, values);
HIPJIT_STRUCT(shapes::Large<1100>, values);
HIPJIT_STRUCT(shapes::Partial, listed, other);

namespace test {
namespace {

using namespace shapes;
using hipjit::device_vector;
using Types = OnDevice;

/// `op` must be exactly associative on what `make` gives.
template <class Make, class Op>
void check(std::size_t size, Make make, const Op& op) {
  const auto host = generated(size + 1, make);
  auto expected = host;
  std::partial_sum(host.begin() + 1, host.end(), expected.begin() + 1, op);
  device_vector<typename decltype(expected)::value_type> items(host);
  EXPECT_TRUE(hipjit::reduce(items.begin() + 2, items.end(), host[1], op) == expected.back());
  hipjit::inclusive_scan(items.begin() + 1, items.end(), items.begin() + 1, op);
  EXPECT_TRUE(items.to_host() == expected);
}

TEST_F(Types, Bytes) {
  check(70003, [](std::uint64_t bits) { return static_cast<std::int8_t>(bits); }, hipjit::plus<>{});
}

TEST_F(Types, WideIntegers) {
  check(9000, [](std::uint64_t bits) { return hipjit::uint128{bits} * bits; }, hipjit::plus<>{});
}

TEST_F(Types, ComplexDoubles) {
  check(
      9000, [](std::uint64_t bits) { return hipjit::complex<double>(bits % 9, bits % 11); },
      hipjit::plus<>{});
}

TEST_F(Types, ThreeBytes) {
  check(
      40001,
      [](std::uint64_t bits) {
        return Rgb{std::uint8_t(bits), std::uint8_t(bits >> 8), std::uint8_t(bits >> 16)};
      },
      HIPJIT_LAMBDA((Rgb a, Rgb b) {
        return shapes::Rgb{std::uint8_t(a.r + b.r), std::uint8_t(a.g ^ b.g), a.b};
      }));
}

TEST_F(Types, NestedAndPadded) {
  const auto make = [](std::uint64_t bits) {
    return Nested{char(bits),
                  {{1, 2, 3}, {4, 5, std::uint8_t(bits >> 8)}},
                  bits % 3 == 0 ? Side::left : Side::right,
                  double(bits % 7),
                  {1, int(bits % 5)}};
  };
  check(3000, make, HIPJIT_LAMBDA((Nested a, const Nested& b) {
          a.colors[1].b += b.colors[1].b;
          a.side = a.side == b.side ? Side::right : Side::left;
          a.weight += b.weight;
          a.counts[1] += b.counts[1];
          return a;
        }));
}

TEST_F(Types, Packed) {
  check(
      9000, [](std::uint64_t bits) { return Packed{char(bits >> 40), std::uint32_t(bits)}; },
      HIPJIT_LAMBDA((Packed a, Packed b) { return Packed{b.tag, a.value + b.value}; }));
}

TEST_F(Types, OverAligned) {
  check(
      3000, [](std::uint64_t bits) { return Aligned{std::uint32_t(bits)}; },
      HIPJIT_LAMBDA((const Aligned& a, const Aligned& b) { return Aligned{a.value + b.value}; }));
}

template <class Big>
Big random_large(std::uint64_t bits) {
  Big item;
  std::iota(std::begin(item.values), std::end(item.values), static_cast<std::uint32_t>(bits));
  return item;
}

template <class Big>
auto add_ends() {
  return HIPJIT_LAMBDA((Big a, const Big& b) {
    a.values[0] += b.values[0];
    a.values[511] ^= b.values[511];
    return a;
  });
}

TEST_F(Types, TwoKilobytes) { check(1100, random_large<Large<512>>, add_ends<Large<512>>()); }

TEST_F(Types, LargerThanKernelArguments) {
  using Big = Large<1100>;
  const auto host = generated(70, random_large<Big>);
  const device_vector<Big> items(host);
  EXPECT_TRUE(hipjit::reduce(items.begin(), items.end(), host[3], add_ends<Big>()) ==
              std::accumulate(host.begin(), host.end(), host[3], add_ends<Big>()));
}

TEST_F(Types, TuplesAndPairs) {
  using Item = hipjit::tuple<char, hipjit::pair<double, short>, bool>;
  check(
      5000,
      [](std::uint64_t bits) {
        return Item(char(bits % 4), {double(bits % 777), short(bits >> 20)}, bits % 2 == 0);
      },
      hipjit::maximum<>{});
}

template <class Narrow>
void check_sum_in_float() {
  const device_vector<Narrow> ones(4096, Narrow(1));
  EXPECT_EQ(hipjit::reduce(ones.begin(), ones.end()), Narrow(4096));
}

TEST_F(Types, NarrowFloatsAccumulateInFloat) {
  check_sum_in_float<hipjit::bfloat16>();
  check_sum_in_float<hipjit::float8_e5m2>();
  check_sum_in_float<hipjit::complex<hipjit::half>>();
  device_vector<hipjit::half> items(20000, hipjit::half(1));
  hipjit::inclusive_scan(items.begin(), items.end(), items.begin(), hipjit::plus<hipjit::half>{});
  EXPECT_TRUE(same_items(items.to_host(), generated(20000, [count = 0](std::uint64_t) mutable {
                           return hipjit::half(++count);
                         })));
}

TEST_F(Types, BoolsSumToIntegers) {
  const device_vector<bool> flags(
      generated(30000, [](std::uint64_t bits) { return bits % 3 == 0; }));
  const auto host = flags.to_host();
  device_vector<int> before(flags.size());
  hipjit::exclusive_scan(flags.begin(), flags.end(), before.begin(), 0);
  EXPECT_EQ(before.back(), std::count(host.begin(), host.end() - 1, true));
}

TEST_F(Types, StandardComplexAndUndescribedStructs) {
  struct Secret {
    char text[6];
  };
  using Both = hipjit::tuple<std::complex<float>, Secret>;
  const device_vector<std::complex<float>> numbers{{1, 2}, {3, 4}};
  const device_vector<Secret> secrets{{"one"}, {"two"}};
  const Both second = hipjit::make_zip_iterator(
      hipjit::make_transform_iterator(numbers.begin(), hipjit::op("a * conj(a) + abs(a)")),
      secrets.begin())[1];
  EXPECT_EQ(get<0>(second), std::complex<float>(30, 0));
  EXPECT_STREQ(get<1>(second).text, "two");
}

TEST_F(Types, RefusesAStructWithAFieldLeftOut) {
  device_vector<Partial> items(3);
  EXPECT_THAT(error_from(hipjit::ErrorKind::compilation,
                         [&] {
                           hipjit::inclusive_scan(items.begin(), items.end(), items.begin(),
                                                  hipjit::op("a"));
                         }),
              testing::HasSubstr("layout of shapes::Partial"));
}

TEST_F(Types, RefusesByNameATypeWithoutSumOrOrder) {
  const device_vector<Rgb> colors(3);
  const device_vector<hipjit::complex<float>> numbers(3);
  EXPECT_THAT(error_from(hipjit::ErrorKind::invalid_argument,
                         [&] { hipjit::reduce(colors.begin(), colors.end()); }),
              testing::HasSubstr("shapes::Rgb has no sum"));
  EXPECT_THAT(error_from(hipjit::ErrorKind::invalid_argument,
                         [&] { hipjit::max_element(numbers.begin(), numbers.end()); }),
              testing::HasSubstr("complex64 has no order"));
}

}  // namespace
}  // namespace test

// Each algorithm beside Thrust's host back end, on ranges, outputs and initial values of different
// types. hipjit must give the same result, or refuse a call that would cut items to its `init`.
//
// Every case compiles kernels of its own, so a run takes one in eight, chosen by the name of the
// case and HIPJIT_TEST_SEED. HIPJIT_TEST_ALL_TYPES=1 takes them all.
#include <thrust/adjacent_difference.h>
#include <thrust/binary_search.h>
#include <thrust/copy.h>
#include <thrust/count.h>
#include <thrust/equal.h>
#include <thrust/extrema.h>
#include <thrust/fill.h>
#include <thrust/find.h>
#include <thrust/gather.h>
#include <thrust/inner_product.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/merge.h>
#include <thrust/partition.h>
#include <thrust/reduce.h>
#include <thrust/remove.h>
#include <thrust/replace.h>
#include <thrust/scan.h>
#include <thrust/scatter.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>
#include <thrust/transform.h>
#include <thrust/transform_reduce.h>
#include <thrust/transform_scan.h>
#include <thrust/unique.h>
#include <thrust/version.h>

#include "thrust/support.hpp"

namespace test {
namespace {

constexpr int k_count = 300;

/// Values that show a lost sign, fraction or high byte, and whose sums are exact in any order.
template <class T>
std::vector<T> samples(std::uint64_t seed) {
  return generated(
      k_count,
      [](std::uint64_t bits) {
        const int whole = static_cast<int>(bits % 281) - (std::is_signed_v<T> ? 20 : 0);
        if constexpr (std::is_floating_point_v<T>) return static_cast<T>(whole) / 4;
        return static_cast<T>(whole);
      },
      seed);
}

template <class T>
std::vector<T> sorted_samples(std::uint64_t seed) {
  std::vector<T> items = samples<T>(seed);
  std::ranges::sort(items);
  return items;
}

/// The ranges of one side. Whatever a case returns or leaves in them is compared.
template <template <class> class Vector, class A, class B>
struct Ranges {
  Vector<A> a = samples<A>(1), rising_a = sorted_samples<A>(2);
  Vector<B> b = samples<B>(3), rising_b = sorted_samples<B>(4), out = std::vector<B>(2 * k_count);
  Vector<double> wide = std::vector<double>(2 * k_count);
  Vector<int> keys = sorted(ints_below(40, k_count)), keys_out = Ints(2 * k_count);
  Vector<int> places =
      generated(k_count, [next = 0](std::uint64_t) mutable { return next++ * 7 % k_count; });
};

template <class T>
using HostVector = std::vector<T>;

template <class Pair>
class MixedTypes : public OnDevice {
 protected:
  using A = typename Pair::first_type;
  using B = typename Pair::second_type;
  using Host = Ranges<HostVector, A, B>;
  using Device = Ranges<device_vector, A, B>;

  static bool is_taken(const std::string& name) {
    const char* const seed = std::getenv("HIPJIT_TEST_SEED");
    return std::getenv("HIPJIT_TEST_ALL_TYPES") ||
           std::hash<std::string>()(name + typeid(Pair).name() + (seed ? seed : "")) % 8 == 0;
  }

  void compare(const std::string& name, double (*thrusts)(Host&), double (*ours)(Device&)) {
    if (!is_taken(name)) return;
    SCOPED_TRACE(name);
    Host host;
    Device device;
    try {
      EXPECT_EQ(ours(device), thrusts(host));
    } catch (const hipjit::Error& error) {
      EXPECT_THAT(error.what(), HasSubstr("would cut each item"));
      EXPECT_FALSE((hipjit::detail::fits_in<A, B>()));
      return;
    }
    EXPECT_TRUE(same_items(device.a.to_host(), host.a));
    EXPECT_TRUE(same_items(device.b.to_host(), host.b));
    EXPECT_TRUE(same_items(device.out.to_host(), host.out));
    EXPECT_TRUE(same_items(device.wide.to_host(), host.wide));
    EXPECT_TRUE(same_items(device.keys_out.to_host(), host.keys_out));
  }
};

// A negative float has no defined conversion to an unsigned type, so those pairs are left out.
using TypePairs =
    testing::Types<std::pair<std::uint8_t, int>, std::pair<int, std::uint8_t>,
                   std::pair<int, unsigned>, std::pair<float, int>, std::pair<short, double>>;
TYPED_TEST_SUITE(MixedTypes, TypePairs);

// `lib` is first Thrust and then hipjit. VALUE compares what the call returns as well.
#define SIDE(space, Side, ...)                  \
  [](typename TestFixture::Side& r) -> double { \
    namespace lib = space;                      \
    return __VA_ARGS__;                         \
  }
#define VALUE(...) \
  this->compare(#__VA_ARGS__, SIDE(thrust, Host, __VA_ARGS__), SIDE(hipjit, Device, __VA_ARGS__))
#define EFFECT(...) VALUE((__VA_ARGS__), 0)
#define ALL(range) r.range.begin(), r.range.end()
#define AT(range) r.range.begin()

TYPED_TEST(MixedTypes, AgreeWithThrust) {
  using A = typename TestFixture::A;
  using B = typename TestFixture::B;

  EFFECT(lib::copy(ALL(a), AT(out)));
  EFFECT(lib::copy_n(lib::counting_iterator<A>(100), k_count, AT(out)));
  EFFECT(lib::fill(ALL(out), A(200.75)));
  EFFECT(lib::sequence(ALL(wide), A(200), A(3)));
  EFFECT(lib::gather(ALL(places), AT(a), AT(out)));
  EFFECT(lib::scatter(ALL(a), AT(places), AT(out)));
  EFFECT(lib::transform(ALL(a), AT(wide), lib::negate<B>()));
  EFFECT(lib::transform(ALL(a), AT(b), AT(wide), lib::maximum<B>()));
  EFFECT(lib::transform_if(ALL(a), AT(out), lib::square<A>(), lib::negate<B>()));
  EFFECT(lib::replace_if(ALL(a), AT(b), lib::logical_not<A>(), B(9.5)));
  EFFECT(lib::replace_copy_if(ALL(a), AT(wide), lib::logical_not<B>(), B(9.5)));
  EFFECT(lib::adjacent_difference(ALL(a), AT(wide)));
  EFFECT(lib::adjacent_difference(ALL(a), AT(wide), lib::minus<B>()));

  VALUE(lib::reduce(ALL(a), B(1)));
  VALUE(lib::reduce(ALL(a), B(1), lib::plus<A>()));
  VALUE(lib::reduce(ALL(a), B(1), lib::maximum<A>()));
  VALUE(lib::reduce(ALL(a), 1.0, lib::maximum<B>()));
  VALUE(lib::transform_reduce(ALL(a), lib::negate<A>(), B(1), lib::plus<B>()));
  VALUE(lib::inner_product(ALL(a), AT(b), B(1)));
  VALUE(lib::inner_product(ALL(a), AT(a), 0L));
  VALUE(lib::reduce_by_key(ALL(keys), AT(a), AT(keys_out), AT(out)).first - AT(keys_out));
  VALUE(lib::count(ALL(a), B(7.25)));
  VALUE(lib::max_element(ALL(a), lib::less<B>()) - AT(a));
  VALUE(lib::minmax_element(ALL(a), lib::less<B>()).first - AT(a));

  EFFECT(lib::inclusive_scan(ALL(a), AT(out)));
  EFFECT(lib::inclusive_scan(ALL(a), AT(wide), lib::maximum<B>()));
  EFFECT(lib::exclusive_scan(ALL(a), AT(out)));
  EFFECT(lib::exclusive_scan(ALL(a), AT(wide), B(1)));
  EFFECT(lib::inclusive_scan_by_key(ALL(keys), AT(a), AT(out)));
  EFFECT(lib::exclusive_scan_by_key(ALL(keys), AT(a), AT(wide), B(1)));
  EFFECT(lib::transform_exclusive_scan(ALL(a), AT(wide), lib::negate<A>(), B(1), lib::plus<B>()));
#if THRUST_VERSION >= 200800
  EFFECT(lib::inclusive_scan(ALL(a), AT(wide), B(1), lib::plus<>()));
  EFFECT(lib::transform_inclusive_scan(ALL(a), AT(wide), lib::negate<B>(), lib::plus<B>()));
#endif

  VALUE(lib::copy_if(ALL(a), AT(out), lib::negate<B>()) - AT(out));
  VALUE(lib::remove_copy(ALL(a), AT(out), B(7)) - AT(out));
  VALUE(lib::unique_copy(ALL(rising_a), AT(wide), lib::equal_to<B>()) - AT(wide));
  VALUE(lib::stable_partition_copy(ALL(a), AT(out), AT(wide), lib::negate<B>()).first - AT(out));
  VALUE(lib::find(ALL(a), B(7.25)) - AT(a));
  VALUE(lib::equal(ALL(a), AT(a), lib::less_equal<B>()));

  EFFECT(lib::stable_sort(ALL(a), lib::less<B>()));
  EFFECT(lib::stable_sort_by_key(ALL(a), AT(b), lib::greater<B>()));
  VALUE(lib::is_sorted_until(ALL(rising_a), lib::less<B>()) - AT(rising_a));
  EFFECT(lib::merge(ALL(rising_a), ALL(rising_b), AT(wide), lib::less<double>()));
  EFFECT(lib::merge_by_key(ALL(keys), ALL(keys), AT(a), AT(b), AT(keys_out), AT(wide)));
  EFFECT(lib::lower_bound(ALL(rising_b), ALL(a), AT(keys_out), lib::less<double>()));
  EFFECT(lib::upper_bound(ALL(keys), ALL(a), AT(keys_out)));
}

}  // namespace
}  // namespace test

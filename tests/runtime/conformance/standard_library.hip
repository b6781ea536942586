#include <algorithm>
#include <array>
#include <cassert>
#include <cfloat>
#include <climits>
#include <cmath>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <limits>
#include <new>
#include <tuple>
#include <type_traits>
#include <utility>

#include "check.hpp"

static_assert(std::is_same_v<std::make_unsigned_t<std::int64_t>, uint64_t>);
static_assert(std::numeric_limits<std::int16_t>::max() == SHRT_MAX);
static_assert(std::numeric_limits<float>::epsilon() == FLT_EPSILON);

CONFORMANCE(containers_and_functions) {
  const std::array<int, 3> values{5, one, 3};
  CHECK(values.size() == 3 && values[1] == 1 && values.back() == 3);
  CHECK(std::min(values[0], values[2]) == 3 && std::clamp(9 * one, 0, 4) == 4);
  CHECK(std::max(values[0], values[1], std::greater<int>()) == 1);
  const auto [number, real] = std::make_tuple(one, 2.5);
  CHECK(number == 1 && real == 2.5 && std::make_pair(one, 2) < std::make_pair(1, 3));
  CHECK(UINT64_C(1) << 40 > UINT32_MAX * std::size_t(one));
  int place = 0;
  CHECK(*new (&place) int(7 * one) == 7);
  assert(one == 1);
}

CONFORMANCE(numbers) {
  static_assert(std::is_same_v<decltype(std::sqrt(1.0f)), float>);
  CHECK(std::sqrt(4.0f * one) == 2 && std::abs(-2.5 * one) == 2.5 && std::abs(-one) == 1);
  CHECK(std::isnan(NAN * one) && std::isinf(std::numeric_limits<double>::infinity() * one));
  CHECK_NEAR(std::log(2.0 * one), M_LN2, 1e-14);
  CHECK_NEAR(std::atan(1.0 * one), M_PI / 4, 1e-14);
  CHECK(std::sqrt(16 * one) == 4 && std::fmax(one, 2.5f) == 2.5);
  using std::sqrt;
  CHECK(sqrt(9.0f * one) == 3);
}

CONFORMANCE(complex_numbers) {
  const std::complex<double> z(3 * one, 4);
  CHECK((z * z).real() == -7 && (z * z).imag() == 24 && std::conj(z).imag() == -4);
  CHECK_NEAR((z / std::complex<double>(1, -2)).imag(), 2, 1e-14);
  CHECK_NEAR(std::norm(z), 25, 1e-14);
  CHECK_NEAR(std::abs(z), 5, 1e-14);
  CHECK_NEAR(std::sqrt(z).real(), 2, 1e-14);
  CHECK_NEAR(std::pow(z, 2.0).imag(), 24, 1e-14);
}

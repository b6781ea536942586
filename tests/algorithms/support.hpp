// Shared by the algorithms' tests, which run on the device that HIPJIT_DEVICE names.
#pragma once

#include <gmock/gmock.h>
#include <hipjit/hipjit.hpp>

#include <cstring>
#include <random>
#include <vector>

namespace test {

/// Skips if HIPJIT_DEVICE names a GPU that this machine lacks.
class OnDevice : public testing::Test {
 protected:
  void SetUp() override {
    try {
      hipjit::Device();
    } catch (const hipjit::Error& error) {
      const std::string_view named =
          std::getenv("HIPJIT_DEVICE") ? std::getenv("HIPJIT_DEVICE") : "cpu";
      if (named.starts_with("cpu")) throw;
      GTEST_SKIP() << error.what();
    }
  }
};

/// `make(random)` for each item, from a fixed seed.
template <class Make>
auto generated(std::size_t count, Make make, std::uint64_t seed = 1) {
  std::mt19937_64 engine(seed);
  std::vector<decltype(make(std::uint64_t{}))> items;
  items.reserve(count);
  while (items.size() < count) items.push_back(make(engine()));
  return items;
}

/// 0, 1, and each power of two up to `limit` with its neighbours.
inline std::vector<std::size_t> sizes_up_to(std::size_t limit) {
  std::vector<std::size_t> sizes{0, 1, 2};
  for (std::size_t size = 4; size <= limit; size *= 2)
    sizes.insert(sizes.end(), {size - 1, size, size + 1});
  return sizes;
}

/// Offsets from `first` to `last` of segments that are mostly empty or short, and now and then
/// huge.
inline std::vector<int> uneven_offsets(int first, int last, std::uint64_t seed = 1) {
  std::mt19937_64 engine(seed);
  std::vector<int> offsets{first};
  while (offsets.back() < last) {
    const std::uint64_t limit = engine() % 200 == 0 ? last / 2 + 2 : engine() % 10 == 0 ? 300 : 6;
    offsets.push_back(std::min(last, offsets.back() + static_cast<int>(engine() % limit)));
  }
  offsets.insert(offsets.end(), 70, last);
  return offsets;
}

/// Names the first difference, and prints no vector. `same` compares two items.
template <class T, class Same = std::equal_to<>>
testing::AssertionResult same_items(const std::vector<T>& actual, const std::vector<T>& expected,
                                    Same same = {}) {
  if (actual.size() != expected.size())
    return testing::AssertionFailure() << actual.size() << " items, not " << expected.size();
  for (std::size_t i = 0; i < actual.size(); ++i) {
    if (same(actual[i], expected[i])) continue;
    return testing::AssertionFailure()
           << "item " << i << " of " << actual.size() << " is " << testing::PrintToString(actual[i])
           << ", not " << testing::PrintToString(expected[i]);
  }
  return testing::AssertionSuccess();
}

inline constexpr auto same_bits = [](const auto& a, const auto& b) {
  // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): the bits are what is compared.
  return std::memcmp(&a, &b, sizeof(a)) == 0;
};

/// The message of the hipjit::Error that `action` throws, which must be of that kind.
inline std::string error_from(hipjit::ErrorKind kind, const std::function<void()>& action) {
  try {
    action();
  } catch (const hipjit::Error& error) {
    EXPECT_EQ(error.kind(), kind) << error.what();
    return error.what();
  }
  return "no error";
}

/// x -> scale * x + shift. Composing these is associative and exact, but not commutative.
struct Affine {
  std::uint32_t scale, shift;

  bool operator==(const Affine&) const = default;
};
HIPJIT_STRUCT(Affine, scale, shift);

inline Affine random_affine(std::uint64_t bits) {
  return {static_cast<std::uint32_t>(bits) | 1, static_cast<std::uint32_t>(bits >> 32)};
}

inline auto then() {
  return HIPJIT_LAMBDA(
      (Affine f, Affine g) { return Affine{g.scale * f.scale, g.scale * f.shift + g.shift}; });
}

}  // namespace test

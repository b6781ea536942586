// Compiles the algorithms for the GPU that HIPJIT_ARCH names, and inspects AMD's machine code.
#include "algorithms/target.hpp"

namespace test {
namespace {

class Inspection : public Target {
 protected:
  template <class T, class Op = hipjit::plus<>>
  void inspect(const Op& op = {}) {
    hipjit::reduce(policy(), none<T>(), none<T>() + k_count, T{}, op);
    EXPECT_TRUE(loads_16_bytes(m_objects.back())) << "reduce of " << sizeof(T) << " bytes";
    hipjit::inclusive_scan(policy(), none<T>(), none<T>() + k_count, none<T>(), op);
    EXPECT_TRUE(loads_16_bytes(m_objects.back())) << "scan of " << sizeof(T) << " bytes";
  }
};

TEST_F(Target, CompilesEveryAlgorithm) {
  using namespace hipjit;
  float* const first = nullptr;
  float* const last = first + k_count;
  int* const keys = nullptr;
  const Segments uneven = segments(keys, keys + 1000);
  const auto larger =
      op("pick(a, b)")
          .with_code("float pick(float x, float y) { return std::max(x, std::sqrt(y * y)); }");
  hipjit::for_each(policy(), first, last, op("a *= s").with("s", half(2)));
  hipjit::reduce(policy(), first, last, 0.0F, larger);
  hipjit::max_element(policy(), first, last);
  segmented_reduce(policy(), first, last, rows_of(128), first);
  segmented_argmin(policy(), first, last, uneven, keys);
  reduce_by_key(policy(), keys, keys + k_count, first, keys, first);
  hipjit::exclusive_scan(policy(), first, last, first);
  segmented_inclusive_scan(policy(), first, last, rows_of(128), first);
  segmented_exclusive_scan(policy(), first, last, uneven, first);
  inclusive_scan_by_key(policy(), keys, keys + k_count, first, first);
  expect_code_for_the_target();
}

TEST_F(Target, AsksWhatTypeTextReturns) {
  float* const first = nullptr;
  hipjit::transform_reduce(policy(), first, first + k_count, hipjit::op("a * a"), 0.0F,
                           hipjit::plus<>());
  EXPECT_FALSE(m_objects.empty());
}

TEST_F(Inspection, LoadsWideWithoutSpilling) {
  if (!is_inspected()) GTEST_SKIP() << "its machine code is not inspected";
  inspect<std::int8_t>();
  inspect<hipjit::half>();
  inspect<float>();
  inspect<Affine>(then());
  inspect<hipjit::array<int, 3>>(hipjit::maximum<>{});
  inspect<hipjit::complex<double>>();
}

}  // namespace
}  // namespace test

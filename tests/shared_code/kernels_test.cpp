// Kernels that compile() is given can name shared code and hipjit's types.
#include "shared_code/support.hpp"

// clang-format off
namespace shapes {
HIPJIT_SHARED(
  struct Square {
    float side;
    float area() const { return side * side; }
  };
)
}  // namespace shapes
HIPJIT_SHARED(inline float border(float x) { return x + 0.5F; })
// clang-format on

namespace test {
namespace {

using SharedInKernels = OnDevice;

float result_of(const std::string& source) {
  device_vector<float> out(1);
  hipjit::compile(source).kernel("run").launch(1, 1, shapes::Square{3}, out.data());
  return out[0];
}

TEST_F(SharedInKernels, AreVisible) {
  EXPECT_EQ(
      result_of("__global__ void run(shapes::Square s, float* out) { *out = border(s.area()); }"),
      9.5F);
}

TEST_F(SharedInKernels, GiveWayToTheSourcesOwnNames) {
  EXPECT_EQ(
      result_of("__device__ float border(float x) { return -x; }\n"
                "__global__ void run(shapes::Square s, float* out) { *out = border(s.side); }"),
      -3);
}

TEST_F(SharedInKernels, LeaveTheSourcesLinesAlone) {
  EXPECT_THAT(error_from(hipjit::ErrorKind::compilation,
                         [] {
                           hipjit::compile("\n__global__ void run(shapes::Square s) { s.x; }", {},
                                           {.name = "mine.hip"});
                         }),
              HasSubstr("mine.hip:2"));
}

TEST_F(SharedInKernels, TemplateNameSpellsHipjitsTypes) {
  using Pair = hipjit::pair<hipjit::bfloat16, hipjit::complex<float>>;
  const auto copies = [](auto value) {
    using T = decltype(value);
    const std::string name = hipjit::template_name<T>("copy");
    device_vector<T> items(2, value);
    items[0] = T{};
    hipjit::compile("template <class T> __global__ void copy(T* x) { x[0] = x[1]; }", {name})
        .kernel(name)
        .launch(1, 1, items.data());
    return items[0].get() == value;
  };
  EXPECT_TRUE(copies(hipjit::half(1.5F)));
  EXPECT_TRUE(copies(Pair(2, {3, 4})));
}

}  // namespace
}  // namespace test

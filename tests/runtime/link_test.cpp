// Modules that come from several sources, or from another module's code.
#include "runtime/program.hpp"
#include "runtime/support.hpp"

namespace hipjit {
namespace {

using test::error_of;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* k_library = R"(
  __device__ int offset = 100;
  static __device__ int own() { return 1; }
  __device__ int place() { __syncthreads(); return offset + own() * threadIdx.x; }
  __device__ int together() { return __popcll(__ballot(1)); }
  __global__ void reset(int value) { offset = value; })";

constexpr const char* k_user = R"(
  extern __device__ int offset;
  __device__ int place();
  __device__ int together();
  static __device__ int own() { return 1000; }
  template <class T> __global__ void __launch_bounds__(64) fill(T* out) { out[threadIdx.x] = place() + own(); }
  __global__ void count(int* out) {
    if (threadIdx.x < 2) out[threadIdx.x] = together() + offset;
  })";

HIPJIT_ON_EACH_DEVICE(Link);

TEST_P(Link, ObjectsShareFunctionsAndVariables) {
  const Object library = compile_object(k_library, {"offset"}, {device()});
  const Object user = compile_object(k_user, {"fill<float>"}, {device()});
  const Module module = link({user, library});
  EXPECT_THAT(module.kernel_names(),
              testing::UnorderedElementsAre("fill<float>", "count", "reset"));

  device_vector<float> floats(3, device());
  const Kernel fill = module.kernel("fill<float>");
  fill.launch(1, 3, floats.data());
  EXPECT_THAT(floats.to_host(), ElementsAre(1100, 1101, 1102));
  EXPECT_EQ(fill.resources().max_threads_per_block, 64U);
  error_of(ErrorKind::invalid_argument, [&] { fill.launch(1, 1, device_ptr<int>()); });

  device_vector<int> ints(2, device());
  module.kernel("reset").launch(1, 1, 7);
  module.kernel("count").launch(1, 32, ints.data());
  EXPECT_THAT(ints.to_host(), ElementsAre(9, 9));
  EXPECT_EQ(module.variable<int>("offset").get(), 7);
  EXPECT_EQ(link({user, library}).variable<int>("offset").get(), 100);
}

TEST_P(Link, MistakesAreNamed) {
  const Object library = compile_object(k_library, {"offset"}, {device()});
  const Object user = compile_object(k_user, {"fill<float>"}, {device()});
  EXPECT_THAT(error_of(ErrorKind::compilation, [&] { link({user}); }), HasSubstr("place"));
  EXPECT_THAT(error_of(ErrorKind::compilation, [&] { link({library, library}); }),
              HasSubstr("offset"));
  EXPECT_THAT(
      error_of(
          ErrorKind::compilation,
          [&] { compile_object("\nint x = y;", {}, {.device = device(), .name = "bad.hip"}); }),
      HasSubstr("bad.hip:2"));
  error_of(ErrorKind::invalid_argument, [] { link({}); });
}

TEST_P(Link, AModulesCodeLoadsAgain) {
  const std::string code(build("__device__ int total = 5; template <int n> __global__ void add(int "
                               "x) { total += n * x; }",
                               {"add<2>"})
                             .code());
  const Module module = load_module(load_module(code, device()).code(), device());
  module.kernel("add<2>").launch(1, 1, 3);
  EXPECT_EQ(module.variable<int>("total").get(), 11);
  error_of(ErrorKind::invalid_argument, [&] { module.kernel("add<2>").launch(1, 1, 0.5); });

  const auto refusal = [](std::string_view image, Device on) {
    return error_of(ErrorKind::invalid_argument, [&] { load_module(image, on); });
  };
  std::string damaged = code;
  damaged[200] ^= 1;
  EXPECT_THAT(refusal(damaged, device()), HasSubstr("damaged"));
  EXPECT_THAT(refusal(code.substr(0, code.size() / 2), device()), HasSubstr("cut short"));
  EXPECT_THAT(refusal(code, Device(device().id() == "cpu" ? "cpu:wave32" : "cpu")),
              HasSubstr("built for"));
}

class CrossLink : public testing::TestWithParam<std::string> {};
INSTANTIATE_TEST_SUITE_P(, CrossLink, testing::Values("gfx90a", "sm_90"), test::identifier_for);

TEST_P(CrossLink, KeepsTheKernelsAndTheirParameters) {
  HIPJIT_SKIP_WITHOUT_TOOLCHAIN(GetParam());
  const Relocatable library = build_relocatable(
      {.source = k_library, .name_expressions = {"offset"}, .target = GetParam()});
  const Relocatable user = build_relocatable(
      {.source = k_user, .name_expressions = {"fill<float>"}, .target = GetParam()});
  const Program program = link_program({&user, &library}, {});
  ASSERT_EQ(program.exports.size(), 4U);
  EXPECT_EQ(program.exports[2].symbol, "offset");
  EXPECT_THAT(program.exports[0].types, ElementsAre(detail::TypeCodeOf<float*>::k_code));
  EXPECT_EQ(inspect(program.artifact->code).kernels.size(), 3U);
  EXPECT_THAT(error_of(ErrorKind::compilation, [&] { link_program({&user}, {}); }),
              HasSubstr("place"));
  EXPECT_THAT(error_of(ErrorKind::compilation, [&] { link_program({&library, &library}, {}); }),
              HasSubstr("offset"));
}

}  // namespace
}  // namespace hipjit

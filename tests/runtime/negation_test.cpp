// Chains of integer minima and maxima keep their operands' negations; see ptx_guards.hpp.
#include "code_object/elf.hpp"
#include "engines/vendor/ptx_guards.hpp"
#include "runtime/program.hpp"
#include "runtime/support.hpp"

namespace hipjit {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(PtxGuards, GoBeforeTheNegatedOperandsOfChains) {
  const struct {
    const char* ptx;
    const char* guard;  ///< Null if none is needed.
  } cases[] = {
      {"neg.s32 %r1, %r0;\nmin.s32 %r3, %r2, %r1;\nmin.s32 %r5, %r3, %r4;",
       "prmt.b32 %r1, %r1, 0, 0x3210; min.s32 %r3"},
      {"max.u32 %r3, %r2, %r1;\nsub.s32 %r4, 5, %r0;\nmov.b32 %r6, %r4;\nmax.u32 %r5, %r3, %r6;",
       "prmt.b32 %r6, %r6, 0, 0x3210; max.u32 %r5"},
      {"L: mul.lo.s32 %r1, %r0, -1;\n@%p max.s32 %r3, %r2, %r1; mov.u32 %r2, %r3;\nbra L;",
       "0x3210; @%p max.s32"},
      {"neg.s16 a, b;\n{ max.s16 c, c, a; }", "cvt.u16.u32 a, hipjit_wide; } max.s16"},
      {"neg.s32 %r1, %r0;\nmin.s32 %r3, %r2, %r1;", nullptr},
      {"neg.s32 %r1, %r0;\nmin.s32 %r3, %r2, %r1;\nmax.s32 %r5, %r3, %r4;", nullptr},
      {"min.s32 %r3, %r2, %r1;\nmin.s32 %r5, %r3, %r4;", nullptr},
      {"neg.s64 a, b;\nmax.s64 c, c, a;\nneg.f32 d, e;\nmax.f32 f, f, d;", nullptr},
      {"neg.s32 %r1, %r0;\n.visible .entry other()\nmax.s32 %r2, %r2, %r1;", nullptr},
      {"// neg.s32 %r1, %r0;\nmax.s32 %r2, %r2, %r1;", nullptr},
  };
  for (const auto& [ptx, guard] : cases) {
    const std::optional<std::string> guarded = guard_negations(ptx);
    ASSERT_EQ(guarded.has_value(), guard != nullptr) << ptx;
    if (guarded) {
      EXPECT_THAT(*guarded, HasSubstr(guard));
    }
  }
}

constexpr const char* k_source = R"(
  template <class T> __device__ T larger(T a, T b) { return a < b ? b : a; }
  template <class T> __device__ T smaller(T a, T b) { return b < a ? b : a; }
  __device__ int calls = 40;
  template <class T> __global__ void chains(const T* in, T* out, int count) {
    const T a = in[0], b = in[1], c = in[2];
    if (blockIdx.x == 0) out[0] = larger<T>(larger<T>(-a, -b), -c);
    if (blockIdx.x == 1) out[1] = smaller<T>(smaller<T>(in[3], -in[4]), in[5]);
    T most = -100;
    for (int i = 0; i < count; ++i) most = larger<T>(most, -in[i]);
    if (blockIdx.x == 2) out[2] = most, ++calls;
  })";

// Were a negation dropped, the kernel would be the same as one that has none.
TEST(PtxGuards, TheAssembledCodeKeepsTheNegation) {
  HIPJIT_SKIP_WITHOUT_TOOLCHAIN("sm_90");
  const auto instructions = [](const char* sign, const char* option) {
    const Request request{
        .source = format(
            "extern \"C\" __global__ void k(int* p) {{ p[3] = min(min(p[0], {}p[1]), p[2]); }}",
            sign),
        .options = {option},
        .target = "sm_90"};
    const auto artifact = compile_request(request).artifact;
    EXPECT_TRUE(artifact->succeeded) << artifact->log;
    EXPECT_EQ(artifact->log, "");
    const ElfFile code(artifact->code);
    return std::string(
        std::ranges::find(code.sections(), ".text.k", &ElfFile::Section::name)->contents);
  };
  for (const char* option : {"-DPLAIN", "-lineinfo", "--maxrregcount=32", "-rdc=true"})
    EXPECT_TRUE(instructions("-", option) != instructions("", option)) << option;
  const Program program =
      build_program({.source = k_source, .name_expressions = {"chains<short>"}, .target = "sm_90"});
  EXPECT_EQ(program.artifact->log, "");
  EXPECT_EQ(program.exports.at(0).types.size(), 3U);
}

HIPJIT_ON_EACH_DEVICE(Negations);

template <class T>
std::vector<T> results_of(const Module& module) {
  const device_vector<T> in(std::vector<T>{5, 6, 7, 8, 9, 10, 4, 11}, module.device());
  device_vector<T> out(3, module.device());
  module.kernel(template_name<T>("chains")).launch(3, 1, in.data(), out.data(), in.size());
  return out.to_host();
}

TEST_P(Negations, SurviveChainsOfExtremes) {
  const Module module = build(k_source, {"chains<int>", "chains<short>", "chains<unsigned int>"});
  EXPECT_THAT(results_of<int>(module), ElementsAre(-5, -9, -4));
  EXPECT_THAT(results_of<short>(module), ElementsAre(-5, -9, -4));
  EXPECT_THAT(results_of<unsigned>(module), ElementsAre(-5U, 8U, -4U));
  EXPECT_EQ(module.variable<int>("calls").get(), 43);
}

}  // namespace
}  // namespace hipjit

// Source as people write it: the choice of prelude, options, and what errors say.
#include <hipjit/inspect.hpp>

#include "compile/support.hpp"

namespace hipjit::test {
namespace {

using Sources = WithToolchain;

std::string assembly(Request request) {
  request.output = OutputKind::assembly;
  const Artifact artifact = compiled(request);
  EXPECT_THAT(artifact, Compiles());
  return artifact.code;
}

Request kernel(const std::string& opening, const std::string& body, Strings options = {}) {
  return new_request(
      format("{}\nextern \"C\" __global__ void k(float* f, double* d) {{ {} }}", opening, body),
      std::move(options));
}

TEST_F(Sources, StandardAndHipHeadersWorkTogether) {
  const Artifact artifact = compiled(kernel(R"(#include <array>
    #include <cfloat>
    #include <complex>
    #include <cstring>
    #include <math.h>
    #include <new>
    #include <stdint.h>
    #include <tuple>
    #include <hip/hip_bfloat16.h>
    #include <hip/hip_complex.h>
    #include <hip/hip_cooperative_groups.h>
    #include <hip/hip_fp16.h>)",
                                            R"(
    static_assert(std::is_same<int64_t, long>::value, "the platform's own type");
    cooperative_groups::this_thread_block().sync();
    auto* z = reinterpret_cast<std::complex<double>*>(d);
    z[0] = z[1] * z[2] / z[3];
    const std::array<int, 2> two{{1, 2}};
    new (f) float(std::get<1>(std::make_tuple(1, FLT_MAX)) + two[1] + std::sin(f[1]) + __half2float(f[2]));
    assert(hipCreal(make_hipDoubleComplex(d[9], 0)) > float(hip_bfloat16(f[3])));
    delete new int(3);)",
                                            {"-std=c++17", "-Wall", "-Wextra", "-Werror"}));
  EXPECT_THAT(artifact, Compiles());
  EXPECT_EQ(artifact.log, "");
}

TEST_F(Sources, StandardMathIsTheDeviceLibrarys) {
  const Artifact standard = compiled(kernel(
      "#include <cmath>", "f[0] = std::exp(f[1]) + std::sqrt(f[2]); d[0] = std::sin(d[1]);"));
  const Artifact plain = compiled(kernel("", "f[0] = expf(f[1]) + sqrtf(f[2]); d[0] = sin(d[1]);"));
  ASSERT_THAT(standard, Compiles());
  EXPECT_TRUE(standard.code == plain.code);
}

TEST_F(Sources, NamesThatHipccPredefinesNeedNoInclude) {
  const Artifact artifact = compiled(kernel("", R"(
    #ifdef __HIPJIT_STANDARD_LIBRARY
    #error this is no longer the prelude of hipRTC
    #endif
    assert(f != NULL);
    new (f) float(uint8_t(uintptr_t(f)) + M_PI + FLT_MAX + INT_MIN + hipThreadIdx_x);
    __syncwarp();
    d[0] = __shfl_xor_sync(~0u, d[1], 1) + __ballot_sync(~0u, f[1] > 0) + __any_sync(3, 1) + __match_any_sync(__activemask(), 2);)",
                                            {"-Wall", "-Wextra", "-Werror"}));
  EXPECT_THAT(artifact, Compiles());
  EXPECT_EQ(artifact.log, "");
}

TEST_F(Sources, FunctionsReachedByNameAloneAreDefined) {
  EXPECT_THAT(compiled(kernel("struct A { __device__ __attribute__((noinline)) A() { *(A* "
                              "volatile*)8 = this; } __device__ virtual int f() = 0; }; struct B : "
                              "A { __device__ int f() override { return 1; } };",
                              "B b; *f = b.f();")),
              Compiles());
  EXPECT_THAT(compiled(kernel("", "auto* z = (_Complex double*)d; z[0] = z[1] * z[2];")),
              Compiles());
  EXPECT_THAT(compiled(kernel("", "*(void**)d = __builtin_malloc(8);")), Compiles());
}

TEST_F(Sources, ASourceMayDefineWhatThePreludeDoes) {
  const std::string text = assembly(
      kernel(R"(typedef long int64_t;
    struct __half { unsigned short bits; };
    typedef __half half;
    __device__ __half __float2half(float) { return {12345}; }
    __device__ double atomicAdd(double* p, double) { return *p = 4242; }
    namespace std { template <class T> struct is_integral {}; })",
             "*(half*)(f + 1) = __float2half(*f); atomicAdd(d, 1.0); atomicAdd((int*)f + 2, 1);"));
  EXPECT_THAT(text,
              AllOf(HasSubstr("0x3039"), HasSubstr("0x40b09200"), HasSubstr("global_atomic_add")));
}

TEST_F(Sources, HeaderLibraries) {
  if (!is_directory("/usr/include/rocprim") || !is_directory("/usr/include/rocrand") ||
      !is_directory("/usr/include/eigen3")) {
    GTEST_SKIP() << "rocPRIM, rocRAND or Eigen is not installed";
  }
  const Strings options = {"-std=c++17", "-isystem", "/usr/include/eigen3"};
  EXPECT_THAT(compiled(kernel("#include <Eigen/Core>",
                              "*f = Eigen::Map<Eigen::Vector3f>(f).norm();", options)),
              Compiles());
  EXPECT_THAT(compiled(kernel(
                  "#include <rocprim/rocprim.hpp>",
                  "using Sum = rocprim::block_reduce<float, 64>; Sum().reduce(f[threadIdx.x], *f);",
                  options)),
              Compiles());
  // The installed rocRAND reads a member of the vector types that HIP 7 has removed.
  if (toolchain_for(Platform::amd).hip_version.major >= 7) return;
  EXPECT_THAT(
      compiled(kernel(
          "#include <rocrand/rocrand_kernel.h>",
          "rocrand_state_philox4x32_10 s; rocrand_init(1, 2, 0, &s); *f = rocrand_normal(&s);",
          options)),
      Compiles());
}

TEST_F(Sources, HostCodeMayUseTheInstalledInterface) {
  if (toolchain_for(Platform::amd).include_folder.empty())
    GTEST_SKIP() << "this toolchain has no headers";
  EXPECT_THAT(compiled(new_request(R"(#include <hip/hip_runtime.h>
    __global__ void k(int* p) { *p = 1; }
    int main() { hipEvent_t event; k<<<1, 1>>>(nullptr); return hipEventCreate(&event); })")),
              Compiles());
}

TEST_F(Sources, AnOrdinaryErrorIsReportedAsItself) {
  const Artifact artifact = compiled(kernel("#include <cstdint>", "\n*f = misspelt;"));
  EXPECT_THAT(artifact, FailsWith("test.hip:3:6: error: use of undeclared identifier 'misspelt'"));
  EXPECT_THAT(artifact.log, AllOf(Not(HasSubstr("redefinition")), Not(HasSubstr("hipjit"))));
}

TEST_F(Sources, NvrtcOptionsTakeEffect) {
  const std::string fused = "f[0] = f[1] * f[2] + f[3];";
  EXPECT_THAT(assembly(kernel("", fused)), HasSubstr("v_fma"));
  EXPECT_THAT(assembly(kernel("", fused, {"--fmad=false"})), Not(HasSubstr("v_fma")));
  EXPECT_THAT(assembly(kernel("", fused, {"-ftz=true"})), HasSubstr("float_denorm_mode_32 0"));
  EXPECT_THAT(assembly(kernel("", fused, {"-lineinfo"})), HasSubstr(".loc"));
  EXPECT_THAT(assembly(kernel("", "f[0] = f[1] / f[2];")), HasSubstr("v_div_fixup"));
  EXPECT_THAT(assembly(kernel("", "f[0] = f[1] / f[2];", {"--use_fast_math"})),
              Not(HasSubstr("v_div_fixup")));
  EXPECT_THAT(compiled(kernel("int calls; int next() { return ++calls; }", "*f = next();",
                              {"-default-device"})),
              Compiles());
  EXPECT_THAT(compiled(kernel("", fused, {"--restrict", "-Xptxas", "-v"})).log,
              AllOf(HasSubstr("'--restrict' has no effect"), HasSubstr("'-Xptxas -v'")));
}

TEST_F(Sources, NvrtcSwitchesOverrideFastMath) {
  EXPECT_THAT(
      assembly(kernel("", "f[0] = f[1] * f[2] + f[3];", {"--fmad=false", "--use_fast_math"})),
      Not(testing::ContainsRegex("v_fma|v_mac|v_mad_f")));
  EXPECT_THAT(assembly(kernel("", "f[0] = f[1] / f[2];", {"--use_fast_math", "--prec-div=true"})),
              HasSubstr("v_div_fixup"));
}

TEST_F(Sources, ACastChoosesAnOverloadedKernel) {
  Request request = new_request("__global__ void k(int*) {}\n__global__ void k(float*) {}");
  request.name_expressions = {"(void (*)(int*))k", "static_cast<void (*)(float*)>(&k)"};
  EXPECT_THAT(compiled(request).lowered_names, ElementsAre("_Z1kPi", "_Z1kPf"));
}

TEST_F(Sources, LinkedUnitsAgreeOnWideIntegers) {
  Request link{.target = "gfx90a"};
  for (Request unit : {storing("twice(2)", "#include <stdint.h>\n__device__ int twice(uint64_t);"),
                       new_request("__device__ int twice(uint64_t x) { return 2 * x; }")}) {
    unit.output = OutputKind::bitcode;
    link.link_inputs.push_back({"unit", compiled(unit).code});
  }
  EXPECT_THAT(compiled(link), Compiles());
}

TEST_F(Sources, WithoutTheBuiltinHeaderASourceIncludesHipsOwn) {
  if (toolchain_for(Platform::amd).include_folder.empty())
    GTEST_SKIP() << "this toolchain has no headers";
  EXPECT_THAT(compiled(kernel("#include <hip/hip_runtime.h>", "f[threadIdx.x] = sinf(*f);",
                              {"--hiprtc-no-builtin-header"})),
              Compiles());
}

TEST_F(Sources, NewToolchainsKeepTheirDefaults) {
  if (toolchain_for(Platform::amd).hip_version.major < 7) GTEST_SKIP() << "this HIP is before 7";
  Request request = kernel("", "typeof(*f) copy = f[1]; *f = copy;", {"-Werror"});
  for (const char* target : {"gfx90a", "gfx11-generic"}) {
    request.target = target;
    const Artifact artifact = compiled(request);
    EXPECT_THAT(artifact, Compiles());
    EXPECT_EQ(artifact.log, "");
  }
}

TEST_F(Sources, WhatLlvmIsAskedToPrintGoesToStandardError) {
  testing::internal::CaptureStderr();
  const Artifact artifact =
      drop_in().compile(kernel("", "*f = 1;", {"-mllvm", "-print-after=constmerge"}));
  EXPECT_THAT(testing::internal::GetCapturedStderr(), HasSubstr("IR Dump After"));
  EXPECT_THAT(artifact, Compiles());
}

TEST_F(Sources, TheRegisterLimitTakesEffect) {
  const std::string greedy =
      "volatile float* v = f + threadIdx.x; float x[90];\n#pragma unroll\nfor (int i = 0; i < 90; "
      "++i) x[i] = v[i];\n"
      "#pragma unroll\nfor (int i = 0; i < 90; ++i) v[i] = x[89 - i];";
  for (const char* target : {"gfx90a", "gfx1030"}) {
    Request request = kernel("", greedy, {"--gpu-max-threads-per-block=64"});
    request.target = target;
    EXPECT_GE(inspect(compiled(request).code).kernels.at(0).vector_registers, 90);
    request.options.emplace_back("--maxrregcount=48");
    const KernelReport limited = inspect(compiled(request).code).kernels.at(0);
    EXPECT_LE(limited.vector_registers, 48) << target;
    EXPECT_GT(limited.scratch_bytes, 0);
  }
}

TEST_F(Sources, APragmaThatCannotBeObeyedIsAWarning) {
  const std::string loop =
      "\n#pragma unroll\nwhile (*d < f[int(*d)]) { __syncthreads(); *d += 1; }";
  EXPECT_THAT(compiled(kernel("", loop)).log, HasSubstr("loop not unrolled"));
  EXPECT_EQ(compiled(kernel("", loop, {"-Wno-pass-failed"})).log, "");
  EXPECT_THAT(compiled(kernel("", loop, {"-Werror"})), FailsWith("test.hip:"));
}

TEST_F(Sources, MacrosStayText) {
  EXPECT_THAT(
      compiled(storing("A + B", "", {"-DA=1\n#error", "-DB=2 \\", "-DC=$(false) `false` \"'"})),
      Compiles());
  EXPECT_THAT(compiled(storing("F(2)", "#ifdef G\n#error\n#endif", {"-DF(x)=x + 1", "-DG", "-UG"})),
              Compiles());
}

TEST_F(Sources, AMacroMayRenameSomethingInThePrelude) {
  EXPECT_THAT(compiled(storing("sizeof(short3)", "", {"-Dshort3=my_short3"})), Compiles());
}

TEST_F(Sources, NameExpressionsCannotBreakOut) {
  for (const char* expression : {"k), 0}; __device__ int injected; const void* x[] = {(k", "k /*",
                                 "k //", "k\n#include <x>", "k), (k"}) {
    Request request = storing("1");
    request.name_expressions = {expression};
    EXPECT_THAT(compiled(request), FailsWith("is not a single C++ name"));
  }
}

TEST_F(Sources, SavedFormsGiveTheSameCode) {
  const ScratchFolder folder;
  const auto code_of = [&](const std::string& mark, const std::string& line_end) {
    const auto saved = [&](const std::string& text) {
      return mark + replace_all(text, "\n", line_end);
    };
    folder.write("with space/disk.h", saved("#define B \\\n 2 // größer\n"));
    Request request = storing("A + B", "#include \"a.h\"\n#include <disk.h>\n// 日本語",
                              {"-I" + folder / "with space"});
    request.source = saved(request.source);
    request.name = "dir with space/größe\t\"x\".hip";
    request.headers = {{"a.h", saved("#pragma once\n#define A 1\n")}};
    const Artifact artifact = compiled(request);
    EXPECT_THAT(artifact, Compiles());
    return artifact.code;
  };
  const std::string clean = code_of("", "\n");
  EXPECT_TRUE(code_of("\xEF\xBB\xBF", "\r\n") == clean);
  EXPECT_TRUE(code_of("\xEF\xBB\xBF", "\r\n") == clean) << "with the includes precompiled";
}

TEST_F(Sources, ErrorsTeach) {
  EXPECT_THAT(
      compiled(
          kernel("", "unsigned lane;\nasm(\"mov.u32 %0, %%laneid;\"\n : \"=r\"(lane)); *f = lane;"))
          .log,
      AllOf(HasSubstr("is PTX"), HasSubstr("__lane_id()")));
  EXPECT_THAT(compiled(kernel("", "asm volatile(\"v_no_such_thing v0\");")).log,
              AllOf(HasSubstr("test.hip:2"), Not(HasSubstr("PTX"))));
  Request request = storing("1");
  request.target = "gfx90z";
  EXPECT_THAT(compiled(request).log, AllOf(HasSubstr("nearest"), HasSubstr("gfx90a")));
  request.target = "gfx950";
  if (toolchain_for(Platform::amd).clang_major >= 20) return;
  EXPECT_THAT(compiled(request), FailsWith("too old for gfx950"));
}

TEST_F(Sources, ReportedOccupancyIsTheCompilers) {
  for (const char* target : {"gfx906", "gfx90a", "gfx1030"}) {
    Request request = annotated_request(HIPJIT_PROGRAMS "/gemm.hip");
    request.target = target;
    request.options.emplace_back("-fno-builtin");  // Unusual, so that Clang makes both outputs.
    const std::string text = assembly(request);
    size_t at = 0;
    for (const KernelReport& report : inspect(compiled(request).code).kernels) {
      at = text.find("; Occupancy: ", at + 1);
      EXPECT_EQ(report.waves, std::stoul(text.substr(at + 13))) << target << " " << report.symbol;
      EXPECT_EQ(report.shared_bytes, contains(report.symbol, "If") ? 4096 : 8192);
    }
    EXPECT_GT(at, 0);
  }
}

TEST(Inspect, ReadsCubins) {
  Request request = new_request(
      "extern \"C\" __global__ void k(int* p) { __shared__ int s[300]; s[*p] = 1; __syncthreads(); "
      "*p = s[p[1]]; }");
  if (error_from([] { toolchain_for(Platform::nvidia); }) != "no error")
    GTEST_SKIP() << "NVRTC is not installed";
  for (const char* target : {"sm_80", "sm_90"}) {
    request.target = target;
    const CodeReport report = inspect(compiled(request).code);
    EXPECT_EQ(report.target, target);
    ASSERT_EQ(report.kernels.size(), 1);
    EXPECT_EQ(report.kernels[0].shared_bytes, 1200);
    EXPECT_THAT(report.kernels[0].vector_registers, AllOf(testing::Ge(4), testing::Le(32)));
    EXPECT_EQ(report.kernels[0].waves, 64);
  }
}

}  // namespace
}  // namespace hipjit::test

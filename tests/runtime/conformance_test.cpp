// The same HIP source means the same on every device.
#include <cstdio>

#include "conformance/check.hpp"
#include "runtime/program.hpp"
#include "runtime/support.hpp"
#include "support/embedded.hpp"

namespace hipjit {

const EmbeddedFiles& conformance_files();

namespace {

using testing::HasSubstr;

std::string file(std::string_view name) {
  return std::string(
      std::ranges::find(conformance_files().files, name, &EmbeddedFile::name)->contents);
}

void run_checks(Device device, const std::string& name) {
  const Module module =
      compile(file(name), {}, {device, {"-std=c++17"}, {{"check.hpp", file("check.hpp")}}, name});
  EXPECT_EQ(module.log(), "");
  Strings kernels = module.kernel_names();
  ASSERT_GE(kernels.size(), 3U);
  std::ranges::sort(kernels, {},
                    [&](const std::string& kernel) { return file(name).find(kernel); });
  device_vector<double> buffer(64, device);
  for (const std::string& kernel : kernels) {
    device_vector<Report> report(1, device);
    module.kernel(kernel).launch(k_blocks, k_threads, report.data(), buffer.data(), 1);
    const Report result = report[0];
    EXPECT_GT(result.checks, 0) << kernel;
    EXPECT_EQ(result.failed_line, 0) << name << ":" << result.failed_line << " in " << kernel;
  }
}

HIPJIT_ON_EACH_DEVICE(Conformance);

TEST_P(Conformance, Blocks) { run_checks(device(), "blocks.hip"); }
TEST_P(Conformance, Waves) { run_checks(device(), "waves.hip"); }
TEST_P(Conformance, Atomics) { run_checks(device(), "atomics.hip"); }
TEST_P(Conformance, Vectors) { run_checks(device(), "vectors.hip"); }
TEST_P(Conformance, NarrowFloats) { run_checks(device(), "narrow_floats.hip"); }
TEST_P(Conformance, Math) { run_checks(device(), "math.hip"); }
TEST_P(Conformance, StandardLibrary) { run_checks(device(), "standard_library.hip"); }

TEST_P(Conformance, GridsAndBlocksHaveThreeDimensions) {
  const Module module = build(R"(
    __device__ unsigned rank(dim3 at, dim3 size) { return (at.z * size.y + at.y) * size.x + at.x; }
    template <bool stops> __global__ void number(unsigned* out, unsigned* wave_size) {
      if (stops) __syncthreads();
      const unsigned thread = rank(threadIdx, blockDim);
      const unsigned id = rank(blockIdx, gridDim) * blockDim.x * blockDim.y * blockDim.z + thread;
      out[id] += id + (__lane_id() == thread % warpSize);
      *wave_size = warpSize;
    })",
                              {"number<false>", "number<true>"});
  const Dim3 grid{3, 5, 2}, block{7, 3, 4};
  for (const std::string& name : module.kernel_names()) {
    device_vector<unsigned> out(grid.count() * block.count(), device()), wave_size(1, device());
    module.kernel(name).launch(grid, block, out.data(), wave_size.data());
    unsigned expected = 0;
    for (const unsigned value : out.to_host()) ASSERT_EQ(value, ++expected) << name;
    EXPECT_EQ(wave_size[0], device().properties().wave_size);
  }
}

TEST_P(Conformance, DynamicSharedMemoryReachesTheDevicesLimit) {
  const Kernel reverse = build(R"(
    extern __shared__ unsigned char bytes[];
    extern "C" __global__ void reverse(int* values, int count) {
      extern __shared__ int tile[];
      for (int i = threadIdx.x; i < count; i += blockDim.x) tile[i] = i + blockIdx.x;
      __syncthreads();
      const int* alias = reinterpret_cast<int*>(bytes);
      for (int i = threadIdx.x; i < count; i += blockDim.x)
        values[blockIdx.x * count + i] = alias[count - 1 - i];
    })")
                             .kernel("reverse");
  const std::size_t limit = device().properties().shared_memory_per_block;
  const int count = int(limit / sizeof(int));
  device_vector<int> values(2 * count, device());
  reverse.launch_with({2, 1024, limit}, values.data(), count);
  const std::vector<int> result = values.to_host();
  for (int i = 0; i < 2 * count; ++i) ASSERT_EQ(result[i], count - 1 - i % count + i / count);
  EXPECT_THAT(test::error_of(ErrorKind::invalid_argument,
                             [&] { reverse.launch_with({1, 1, limit + 1}, values.data(), 0); }),
              HasSubstr("dynamic shared memory"));
}

TEST_P(Conformance, Printf) {
  const Kernel say = build(R"(extern "C" __global__ void say(double x) {
    if (threadIdx.x == 2) printf("%s %u: %.2f %lld\n", "thread", unsigned(threadIdx.x), x, 1LL << 40);
  })")
                         .kernel("say");
  testing::internal::CaptureStdout();
  say.launch(1, 4, 0.25);
  device().synchronize();
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "thread 2: 0.25 1099511627776\n");
}

// A failed assertion leaves a GPU unusable for the process, and AMD's runtime aborts.
TEST_P(Conformance, AFailedAssertionIsReported) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto run = [] {
    const Kernel check =
        build("extern \"C\" __global__ void check(int n) { assert(int(threadIdx.x) < n); }")
            .kernel("check");
    check.launch(2, 64, 64);
    device().synchronize();
    std::fputs("passed once\n", stderr);
    std::fputs(test::error_of(ErrorKind::device,
                              [&] {
                                check.launch(2, 64, 63);
                                device().synchronize();
                              })
                   .c_str(),
               stderr);
    std::_Exit(1);
  };
  EXPECT_DEATH(run(), "passed once.*(assert|exception|EXCEPTION)");
}

class CrossCompile : public testing::TestWithParam<std::string> {};
INSTANTIATE_TEST_SUITE_P(, CrossCompile, testing::Values("gfx90a", "gfx1030", "sm_90"),
                         test::identifier_for);

TEST_P(CrossCompile, TheConformanceSuiteCompiles) {
  HIPJIT_SKIP_WITHOUT_TOOLCHAIN(GetParam());
  for (const EmbeddedFile& source : conformance_files().files) {
    if (!source.name.ends_with(".hip")) continue;
    SCOPED_TRACE(source.name);
    try {
      const Program program = build_program({.source = std::string(source.contents),
                                             .name = std::string(source.name),
                                             .headers = {{"check.hpp", file("check.hpp")}},
                                             .options = {"-std=c++17"},
                                             .target = GetParam()});
      EXPECT_EQ(program.artifact->log, "");
      ASSERT_GE(program.exports.size(), 3U);
      EXPECT_EQ(program.exports[0].types.at(2), detail::TypeCodeOf<int>::k_code);
    } catch (const Error& error) {
      ADD_FAILURE() << error.what();
    }
  }
}

}  // namespace
}  // namespace hipjit

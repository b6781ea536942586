// A kernel's launch bounds and occupancy, and the launches that depend on them.
#include "runtime/support.hpp"

namespace hipjit {
namespace {

using test::error_of;
using testing::Each;
using testing::HasSubstr;

HIPJIT_ON_EACH_DEVICE(Limits);

TEST_P(Limits, LaunchBoundsLimitTheBlock) {
  const Module module = build(R"(
    #define max_threads 96
    template <int a, int b> struct Product { static constexpr int value = a * b; };
    __global__ void __launch_bounds__(max_threads) fixed() {}
    template <int waves> __launch_bounds__((Product<waves, 64>::value), 2) __global__ void scaled() {}
    __global__ void unbounded() {})",
                              {"scaled<1>", "scaled<3>"});
  for (const auto& [name, bound] :
       {std::pair{"fixed", 96U}, {"scaled<1>", 64U}, {"scaled<3>", 192U}, {"unbounded", 1024U}}) {
    const Kernel kernel = module.kernel(name);
    EXPECT_EQ(kernel.resources().max_threads_per_block, bound) << name;
    kernel.launch(1, bound);
    error_of(ErrorKind::invalid_argument, [&, threads = bound + 1] { kernel.launch(1, threads); });
    EXPECT_GE(kernel.occupancy(bound), 1U);
    EXPECT_EQ(kernel.occupancy(bound + 1), 0U);
    EXPECT_LE(kernel.suggested_block_size(), bound);
  }
}

TEST_P(Limits, LaunchBoundsMayComeFromAHeader) {
  const CompileOptions options{
      device(), {}, {{"k.h", "__global__ void __launch_bounds__(32) k() {}"}}};
  EXPECT_EQ(
      compile("#include \"k.h\"", {"k"}, options).kernel("k").resources().max_threads_per_block,
      32U);
}

TEST_P(Limits, TheSuggestedBlockKeepsTheMostThreadsRunning) {
  const Kernel kernel = build("__global__ void k() {}").kernel("k");
  const std::size_t limit = device().properties().shared_memory_per_block;
  EXPECT_EQ(kernel.suggested_block_size(), 1024U);
  const unsigned threads = kernel.suggested_block_size(0, limit / 200);
  EXPECT_THAT(threads, testing::AnyOf(64, 96, 192));
  kernel.launch_with({1, threads, threads * (limit / 200)});
  EXPECT_EQ(kernel.occupancy(64, limit + 1), 0U);
  EXPECT_THAT(
      error_of(ErrorKind::invalid_argument, [&] { kernel.suggested_block_size(limit + 1); }),
      HasSubstr("shared memory"));
}

constexpr const char* k_rotate = R"(
  #include <hip/hip_cooperative_groups.h>
  __global__ void rotate(int* values, int rounds) {
    const auto grid = cooperative_groups::this_grid();
    const int own = grid.thread_rank(), next = (own + blockDim.x) % grid.size();
    for (int round = 0; round < rounds; ++round) {
      const int value = values[next];
      grid.sync();
      values[own] = value + 1;
      grid.sync();
    }
  })";

TEST_P(Limits, ACooperativeGridWaitsForAllOfItsBlocks) {
  const Kernel rotate = build(k_rotate).kernel("rotate");
  const unsigned blocks = std::min(rotate.max_cooperative_blocks(256), 64U);
  device_vector<int> values(std::size_t{blocks} * 256, device());
  rotate.launch_cooperative({blocks, 256}, values.data(), 3);
  rotate.launch_cooperative_on(Stream(device()), {blocks, 256}, values.data(), 2);
  EXPECT_THAT(values.to_host(), Each(5));
  EXPECT_THAT(error_of(ErrorKind::invalid_argument,
                       [&] {
                         rotate.launch_cooperative({rotate.max_cooperative_blocks(256) + 1, 256},
                                                   nullptr, 0);
                       }),
              HasSubstr("at once"));
  if (device().is_gpu()) return;  // There a failed assertion is the end of the device.
  EXPECT_THAT(error_of(ErrorKind::device, [&] { rotate.launch(1, 1, values.data(), 1); }),
              HasSubstr("needs a cooperative launch"));
}

TEST_P(Limits, AsManyBlocksAsTheOccupancySaysRunAtOnce) {
  const Kernel meet = build(R"(__global__ void meet(unsigned* arrived) {
    if (threadIdx.x != 0) return;
    atomicAdd(arrived, 1);
    while (atomicAdd(arrived, 0) < gridDim.x) {}
  })")
                          .kernel("meet");
  const unsigned blocks = meet.occupancy(512) * device().properties().multiprocessors;
  device_vector<unsigned> arrived(1, device());
  meet.launch(blocks, 512, arrived.data());
  EXPECT_EQ(arrived[0], blocks);
}

}  // namespace
}  // namespace hipjit

// What only the CPU devices do: report what would hang a GPU, and live inside the host's process.
#include <sys/wait.h>
#include <unistd.h>

#include <thread>

#include "deploy/default_compiler.hpp"
#include "runtime/entry_points.hpp"
#include "runtime/support.hpp"

namespace hipjit {
namespace {

using testing::AllOf;
using testing::Each;
using testing::HasSubstr;

constexpr const char* k_source = R"(
  extern "C" __global__ void split(int bad_block) {
    if (blockIdx.x == bad_block && threadIdx.x == 70) __syncthreads();
    else __syncthreads();
  }
  extern "C" __global__ void lonely() {
    if (threadIdx.x == 0) __shfl_sync(0b11, 1, 1);
    __syncthreads();
  }
  extern "C" __global__ void orphan(int* flag) {
    assert(atomicAdd(flag, 1) != 0 && "the first block fails");
    while (atomicAdd(flag + 1, 0) == 0) __nanosleep(0);
  }
  extern "C" __global__ void relay(int* out) {
    __shared__ int turn;
    if (threadIdx.x == 0) turn = blockDim.x - 1;
    __syncthreads();
    while (atomicAdd(&turn, 0) != threadIdx.x) __nanosleep(0);
    out[threadIdx.x] = atomicSub(&turn, 1) - threadIdx.x + 1;
  }
  extern "C" __global__ void groups(int* out) {
    const unsigned long long same = __match_any(threadIdx.x % 3);
    out[threadIdx.x] = __reduce_add_sync(same, 1) == __popcll(same) &&
                       __shfl_sync(same, threadIdx.x, __ffsll(same) - 1) % 3 == threadIdx.x % 3;
  }
  extern "C" __global__ void count(int* p) {
    __syncthreads();
    ++p[blockIdx.x * blockDim.x + threadIdx.x];
  })";

class Cpu : public testing::Test {
 protected:
  void SetUp() override { HIPJIT_SKIP_WITHOUT_TOOLCHAIN("cpu"); }

  static Kernel kernel(const char* name, const char* device = "cpu:wave64") {
    return compile(k_source, {}, {Device(device)}).kernel(name);
  }

  static bool counts_correctly(const Kernel& count) {
    std::vector<int> values(64 * 64);
    count.launch(64, 64, values.data());
    return std::ranges::count(values, 1) == 64 * 64;
  }
};

TEST_F(Cpu, DifferentBarriersAreAnErrorAndTheDeviceLivesOn) {
  const Kernel split = kernel("split");
  EXPECT_THAT(test::error_of(ErrorKind::device, [&] { split.launch(50, 128, 37); }),
              AllOf(HasSubstr("'split'"), HasSubstr("different barriers"), HasSubstr("line 3"),
                    HasSubstr("line 4"), HasSubstr("(70, 0, 0) of block (37, 0, 0)")));
  EXPECT_NO_THROW(split.launch(50, 128, -1));
}

TEST_F(Cpu, WaitingForALaneThatNeverComesIsAnError) {
  EXPECT_THAT(test::error_of(ErrorKind::device, [] { kernel("lonely").launch(1, 64); }),
              AllOf(HasSubstr("line 7"), HasSubstr("0x3")));
}

TEST_F(Cpu, BlocksStopWaitingForOneThatFailed) {
  std::array<int, 2> flags{};
  EXPECT_THAT(
      test::error_of(ErrorKind::device, [&] { kernel("orphan").launch(8, 1, flags.data()); }),
      HasSubstr("the first block fails"));
}

TEST_F(Cpu, ASleepingThreadLetsTheRestOfItsBlockRun) {
  std::vector<int> out(150);
  kernel("relay").launch(1, out.size(), out.data());
  EXPECT_THAT(out, Each(1));
}

TEST_F(Cpu, MasksSplitAWave) {
  for (const char* device : {"cpu:wave32", "cpu:wave64"}) {
    std::vector<int> out(100);
    kernel("groups", device).launch(1, out.size(), out.data());
    EXPECT_THAT(out, Each(1)) << device;
  }
}

TEST_F(Cpu, KernelsWithoutBarriersAreVectorised) {
  if (!__builtin_cpu_supports("avx2")) GTEST_SKIP() << "this processor has no masked stores";
  for (const char* index : {"int", "unsigned", "size_t"}) {
    const Request request{.source = R"(
      template <class Index> __global__ void add(float* a, const float* b, Index n) {
        const Index i = blockIdx.x * blockDim.x + threadIdx.x;
        if (i < n) a[i] += b[i];
      })",
                          .name_expressions = {std::string("add<") + index + ">"},
                          .target = "cpu",
                          .output = OutputKind::assembly};
    EXPECT_TRUE(contains(compile_request(with_entry_points(request)).artifact->code, "vaddps"))
        << index;
  }
}

TEST_F(Cpu, AGuardedLoopTouchesNothingPastItsEnd) {
  const Kernel add = compile(R"(extern "C" __global__ void add(float* a, const float* b, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) a[i] += b[i];
  })",
                             {}, {Device("cpu")})
                         .kernel("add");
  const std::vector<float> b(512, 2);
  for (const int count : {0, 1, 17, 255, 256, 300, 511}) {
    std::vector<float> a(512, 1);
    add.launch(2, 256, a.data(), b.data(), count);
    for (int i = 0; i < 512; ++i) ASSERT_EQ(a[i], i < count ? 3 : 1) << i << " of " << count;
  }
}

TEST_F(Cpu, AForkedChildLaunchesWhileItsParentsThreadsAreBusy) {
#ifdef __SANITIZE_THREAD__
  GTEST_SKIP() << "ThreadSanitizer cannot follow a child that starts threads";
#endif
  const Kernel count = kernel("count");
  const std::jthread busy([&](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      EXPECT_TRUE(counts_correctly(count));
      for (int i = 0; i < 1000; ++i) device_vector<int>(1, count.device()).to_host();
    }
  });
  for (int round = 0; round < 10; ++round) {
    const pid_t child = fork();
    if (child == 0) {
      alarm(60);
      _exit(counts_correctly(count) && device_vector<int>(1, 5, count.device())[0] == 5 ? 0 : 1);
    }
    int status = -1;
    waitpid(child, &status, 0);
    ASSERT_EQ(status, 0);
  }
}

TEST_F(Cpu, ExitIsCleanWithLiveThreadsAndLaunchesFromStaticDestructors) {
  struct LateUser {
    ~LateUser() {
      std::fputs(counts_correctly(kernel("count", "cpu")) ? "right" : "wrong", stderr);
    }
  };
  const auto run = [] {
    static const LateUser late;
    static const device_vector<int> kept(100, Device("cpu:wave32"));
    std::thread([count = kernel("count")] {
      while (counts_correctly(count)) std::this_thread::yield();
      std::abort();
    }).detach();
    counts_correctly(kernel("count"));
    std::exit(0);
  };
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(run(), testing::ExitedWithCode(0), "right");
}

TEST_F(Cpu, ManyModulesStayApartAndHoldNoDescriptors) {
  constexpr const char* k_counter = "__device__ int value;";
  const auto lowest_free_descriptor = [] {
    const int descriptor = dup(0);
    close(descriptor);
    return descriptor;
  };
  std::vector<Module> modules{compile(k_counter, {}, {Device("cpu")})};
  const int before = lowest_free_descriptor();
  while (modules.size() < 200) modules.push_back(compile(k_counter, {}, {Device("cpu")}));
  EXPECT_EQ(lowest_free_descriptor(), before);
  for (int i = 0; i < 200; ++i) modules[i].variable<int>("value").set(i);
  for (int i = 0; i < 200; ++i) ASSERT_EQ(modules[i].variable<int>("value").get(), i);
}

}  // namespace
}  // namespace hipjit

// Living beside an application that uses CUDA itself.
#include <thread>

#include "runtime/devices.hpp"
#include "runtime/support.hpp"
#include "support/os/shared_library.hpp"

namespace hipjit {
namespace {

using testing::Each;
using testing::HasSubstr;

constexpr const char* k_source = R"(extern "C" __global__ void add(int* to, const int* from) {
  to[threadIdx.x] += from[threadIdx.x] + 1;
})";

template <class... Arguments>
int cuda(const char* name, Arguments... arguments) {
  int (*function)(Arguments...) = nullptr;
  SharedLibrary("libcuda.so.1").bind(function, name);
  return function(arguments...);
}

class Nvidia : public testing::Test {
 protected:
  void SetUp() override {
    if (Device().properties().kind != DeviceKind::nvidia) {
      GTEST_SKIP() << "the default device is not an NVIDIA GPU";
    }
  }

  /// As the CUDA runtime does on its first call.
  static void make_context_current() {
    void* context = nullptr;
    ASSERT_EQ(cuda("cuDevicePrimaryCtxRetain", &context, std::stoi(Device().id().substr(7))), 0);
    ASSERT_EQ(cuda("cuCtxSetCurrent", context), 0);
  }
};

TEST_F(Nvidia, LeavesTheThreadsContextAsItWas) {
  std::jthread([] {
    const device_vector<int> values(4, 7);
    EXPECT_EQ(Device::owning(values.data().get()), Device());
    void* context = &context;
    cuda("cuCtxGetCurrent", &context);
    EXPECT_EQ(context, nullptr);
  });
}

TEST_F(Nvidia, WorksOnTheCallersMemory) {
  make_context_current();
  int *own = nullptr, *managed = nullptr;
  ASSERT_EQ(cuda("cuMemAlloc_v2", &own, std::size_t{128}), 0);
  ASSERT_EQ(cuda("cuMemAllocManaged", &managed, std::size_t{128}, 1U), 0);
  EXPECT_TRUE(Device::owning(own).is_gpu() && Device::owning(managed).is_gpu());
  std::fill_n(managed, 32, 4);
  Stream::wrap(nullptr).memset(own, 0, 128);
  compile(k_source).kernel("add").launch(1, 32, own, managed);
  EXPECT_EQ(device_pointer_cast(own)[31], 5);
  cuda("cuMemFree_v2", own);
  cuda("cuMemFree_v2", managed);
}

TEST_F(Nvidia, ScratchAndLaunchesCanBeCapturedInAGraph) {
  make_context_current();
  const Kernel add = compile(k_source).kernel("add");
  device_vector<int> values(32);
  const Stream stream;
  ASSERT_EQ(cuda("cuStreamBeginCapture_v2", stream.native(), 0), 0);
  {
    const Scratch zeros(default_backend(), stream.native(), 128, ScratchKind::zeroed);
    add.launch_on(stream, {1, 32}, values.data(), static_cast<void*>(zeros.data()));
  }
  void *graph = nullptr, *runnable = nullptr;
  ASSERT_EQ(cuda("cuStreamEndCapture", stream.native(), &graph), 0);
  ASSERT_EQ(cuda("cuGraphInstantiateWithFlags", &runnable, graph, 0ULL), 0);
  for (int i = 0; i < 3; ++i) ASSERT_EQ(cuda("cuGraphLaunch", runnable, stream.native()), 0);
  EXPECT_THAT(values.to_host(), Each(3));
  cuda("cuGraphExecDestroy", runnable);
  cuda("cuGraphDestroy", graph);
}

TEST_F(Nvidia, AModuleMayBeDroppedWithItsKernelInFlight) {
  constexpr const char* k_slow = R"(__device__ int total;
    __global__ void slow(int* out) {
      for (int i = 0; i < 100000; ++i) { __nanosleep(1000); atomicAdd(&total, 1); }
      *out = atomicAdd(&total, 0);
    })";
  device_vector<int> out(8);
  const Stream stream;
  for (int i = 0; i < 8; ++i)
    compile(k_slow).kernel("slow").launch_on(stream, {1, 1}, out.data() + i);
  EXPECT_THAT(out.to_host(), Each(100000));
}

TEST_F(Nvidia, DroppingModulesHarmsNeitherACaptureNorItsGraph) {
  make_context_current();
  std::optional captured = compile(k_source).kernel("add");
  std::array<std::optional<Kernel>, 2> others{compile(k_source).kernel("add"),
                                              compile(k_source).kernel("add")};
  device_vector<int> values(32);
  const Stream stream;
  ASSERT_EQ(cuda("cuStreamBeginCapture_v2", stream.native(), 0), 0);
  captured->launch_on(stream, {1, 32}, values.data(), values.data());
  captured.reset();
  others[0].reset();
  std::jthread([&] { others[1].reset(); }).join();
  void *graph = nullptr, *runnable = nullptr;
  ASSERT_EQ(cuda("cuStreamEndCapture", stream.native(), &graph), 0);
  ASSERT_EQ(cuda("cuGraphInstantiateWithFlags", &runnable, graph, 0ULL), 0);
  for (int i = 0; i < 2; ++i) ASSERT_EQ(cuda("cuGraphLaunch", runnable, stream.native()), 0);
  EXPECT_THAT(values.to_host(), Each(3));
  cuda("cuGraphExecDestroy", runnable);
  cuda("cuGraphDestroy", graph);
}

TEST_F(Nvidia, StreamsDoNotShareScratch) {
  const Stream first, second;
  const std::byte* used = Scratch(default_backend(), first.native(), 1000).data();
  EXPECT_NE(Scratch(default_backend(), second.native(), 1000).data(), used);
}

TEST_F(Nvidia, RefusesMemoryOfAnotherDevice) {
  device_vector<int> on_cpu(32, Device("cpu"));
  const Kernel add = compile(k_source).kernel("add");
  EXPECT_THAT(test::error_of(ErrorKind::invalid_argument,
                             [&] { add.launch(1, 32, on_cpu.data(), on_cpu.data()); }),
              HasSubstr("points into cpu"));
}

TEST_F(Nvidia, TheDriverRunningOutOfMemoryIsRecoverable) {
  test::error_of(ErrorKind::out_of_memory,
                 [] { Device().allocate(Device().properties().total_memory); });
  EXPECT_EQ(device_vector<int>(1, 5)[0], 5);
}

TEST_F(Nvidia, AFaultIsAnErrorAndExitIsClean) {
  const auto run = [] {
    static const device_vector<int> values(32);
    static const Kernel add = compile(k_source).kernel("add");
    add.launch(1, 32, nullptr, values.data());
    std::fputs(test::error_of(ErrorKind::device, [] { values.to_host(); }).c_str(), stderr);
    std::exit(0);
  };
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(run(), testing::ExitedWithCode(0), "illegal memory access");
}

}  // namespace
}  // namespace hipjit

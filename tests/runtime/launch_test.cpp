#include <thread>

#include "runtime/support.hpp"

namespace hipjit {
namespace {

using testing::AllOf;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* k_source = R"(
  struct Pair { char tag; double value; };
  enum class Mode : short { off, on };
  extern "C" __global__ void store(double* out, float f, double d, unsigned char c, long long n,
                                   bool b, Pair pair, Mode mode) {
    const double values[] = {f, d, double(c), double(n), double(b), pair.value, double(short(mode))};
    for (int i = 0; i < 7; ++i) out[i] = values[i];
  }
  extern "C" __global__ void take_int(int) {}
  extern "C" __global__ void take_float(float) {}
  extern "C" __global__ void take_pair(Pair) {}
  extern "C" __global__ void take_floats(float*) {}
  extern "C" __global__ void take_pointers(const float4*, const void*, volatile char*, Pair*) {}
  extern "C" __global__ void sum(float4 v, float* out) { *out = v.x + v.y + v.z + v.w; }
  extern "C" __global__ void add(int* p, int x) { p[blockIdx.x * blockDim.x + threadIdx.x] += x; }
)";

struct Pair {
  char tag;
  double value;
};
enum class Mode : short { off, on };

HIPJIT_ON_EACH_DEVICE(Launch);

template <class... Arguments>
std::string refusal(const Kernel& kernel, const Arguments&... arguments) {
  return test::error_of(ErrorKind::invalid_argument, [&] { kernel.launch(1, 1, arguments...); });
}

TEST_P(Launch, NumbersAreConvertedNeverReinterpreted) {
  const Kernel store = build(k_source).kernel("store");
  device_vector<double> out(7, device());
  store.launch(1, 1, out.data(), 2, 0.5f, 255L, short{-7}, 1, Pair{'a', 9.5}, Mode::on);
  EXPECT_THAT(out.to_host(), ElementsAre(2, 0.5, 255, -7, 1, 9.5, 1));
  store.launch({1}, {1}, out.data().get(), 0.25, -3, true, ~0U, false, Pair{}, 0);
  EXPECT_THAT(out.to_host(), ElementsAre(0.25, -3, 1, 4294967295, 0, 0, 0));
}

TEST_P(Launch, WrongArgumentsAreRefused) {
  const Module module = build(k_source);
  const Kernel take_int = module.kernel("take_int"), take_floats = module.kernel("take_floats");
  EXPECT_THAT(refusal(take_int), AllOf(HasSubstr("take_int"), HasSubstr("1 arguments, not 0")));
  EXPECT_THAT(refusal(take_int, 1, 2), HasSubstr("not 2"));
  EXPECT_THAT(refusal(take_int, 2.0f), HasSubstr("type float, and the kernel takes int32"));
  EXPECT_THAT(refusal(take_int, 1L << 31), HasSubstr("out of range"));
  EXPECT_THAT(refusal(take_int, ~0U), HasSubstr("out of range"));
  EXPECT_THAT(refusal(module.kernel("take_float"), 1e300), HasSubstr("out of range"));
  EXPECT_THAT(refusal(module.kernel("take_pair"), std::array<int, 3>{}), HasSubstr("16 bytes"));
  EXPECT_THAT(refusal(take_floats, std::size_t{0}), HasSubstr("pointer to float"));
  EXPECT_THAT(refusal(take_floats, device_ptr<double>()), HasSubstr("pointer to double"));
  EXPECT_THAT(refusal(take_floats, device_ptr<int>()), HasSubstr("pointer to int32"));
  EXPECT_THAT(refusal(take_floats, device_ptr<const float>()), HasSubstr("const"));
}

TEST_P(Launch, CompatiblePointersAreAccepted) {
  const Kernel kernel = build(k_source).kernel("take_pointers");
  EXPECT_NO_THROW(kernel.launch(1, 1, device_ptr<float>(), device_ptr<const Pair>(),
                                device_ptr<unsigned char>(), nullptr));
  EXPECT_THAT(refusal(kernel, nullptr, nullptr, nullptr, device_ptr<std::array<int, 3>>()),
              HasSubstr("argument 4"));
}

TEST_P(Launch, AStructNeedNotBeAlignedOnTheHost) {
  struct alignas(16) {
    float padding;
    std::array<float, 4> values;
  } const misaligned{0, {1, 2, 3, 4}};
  device_vector<float> out(1, device());
  build(k_source).kernel("sum").launch(1, 1, misaligned.values, out.data());
  EXPECT_EQ(out[0], 10);
}

TEST_P(Launch, ShapesAreChecked) {
  const Kernel add = build(k_source).kernel("add");
  const auto refused = [&](auto grid, Dim3 block) {
    return test::error_of(ErrorKind::invalid_argument,
                          [&] { add.launch(grid, block, nullptr, 0); });
  };
  EXPECT_THAT(refused(1, {64, 32}), HasSubstr("2048 threads"));
  EXPECT_THAT(refused(1, 0), HasSubstr("0 threads"));
  EXPECT_THAT(refused(-1, 1), HasSubstr("-1"));
  EXPECT_THAT(refused(1L << 32, 1), HasSubstr("4294967296"));
  EXPECT_THAT(refused(Dim3{1, 1, ~0U}, 1), HasSubstr("grid"));
  add.launch(0, 256, nullptr, 0);
  device().synchronize();
  EXPECT_GE(add.occupancy(256), 1U);
  EXPECT_EQ(add.resources().max_threads_per_block, 1024U);
}

TEST_P(Launch, StreamsRunInOrderAndEventsJoinThem) {
  const Kernel add = build(k_source).kernel("add");
  const Stream first(device()), second(device());
  const Event start(device()), added(device());
  device_vector<int> values(1024, no_init, device());
  std::vector<int> result(values.size());
  start.record(first);
  first.memset(values.data().get(), 0, 4096);
  for (int i = 0; i < 50; ++i) add.launch_on(first, {4, 256}, values.data(), 2);
  added.record(first);
  second.wait(added);
  add.launch_on(Stream::wrap(second.native(), device()), {4, 256}, values.data(), 1);
  second.copy(result.data(), values.data().get(), 4096);
  second.synchronize();
  EXPECT_THAT(result, Each(101));
  EXPECT_TRUE(added.is_complete() && second.is_idle());
  EXPECT_GT(added.milliseconds_since(start), 0);
}

TEST_P(Launch, ThreadsShareAKernel) {
  const Kernel add = build(k_source).kernel("add");
  std::vector<std::jthread> threads;
  for (int step = 1; step <= 4; ++step) {
    threads.emplace_back([&add, step] {
      device_vector<int> values(640, add.device());
      for (int i = 0; i < 100; ++i) add.launch(10, 64, values.data(), step);
      EXPECT_THAT(values.to_host(), Each(100 * step));
    });
  }
}

}  // namespace
}  // namespace hipjit

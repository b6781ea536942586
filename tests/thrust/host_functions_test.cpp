// Host ranges with functions that only the host has.
#include "thrust/support.hpp"

namespace test {
namespace {

int next_square() {
  static int root = 0;
  ++root;
  return root * root;
}

struct ByLastDigit {
  bool operator()(int a, int b) const { return a % 10 < b % 10; }
};

TEST(HostFunctions, RunInOrderOnTheCallingThread) {
  hipjit::host_vector<int> items(7);
  hipjit::generate(items.begin(), items.end(), next_square);
  EXPECT_THAT(items, ElementsAre(1, 4, 9, 16, 25, 36, 49));
  hipjit::sort(items.begin(), items.end(), ByLastDigit{});
  EXPECT_THAT(items, ElementsAre(1, 4, 25, 16, 36, 9, 49));

  std::string text;
  const auto end = hipjit::for_each(items.cbegin(), items.cbegin() + 3,
                                    [&](int item) { text += std::to_string(item); });
  EXPECT_EQ(text, "1425");
  EXPECT_EQ(*end, 16);

  int count = 0;
  hipjit::transform(items.data(), items.data() + 2, items.data(),
                    [&](auto item) { return item + ++count; });
  EXPECT_EQ(
      hipjit::reduce(items.begin(), items.begin() + 3, 0, [](int a, int b) { return 100 * a + b; }),
      20625);
  EXPECT_EQ(hipjit::count_if(items.begin(), items.end(),
                             std::function<bool(int)>([](int item) { return item > 20; })),
            3);
}

using HostFunctionsOnDevice = OnDevice;

TEST_F(HostFunctionsOnDevice, LeaveOperatorsToTheCompiler) {
  Ints items{3, 1, 2};
  try {
    hipjit::sort(items.begin(), items.end(), op("a > b"));
  } catch (const hipjit::Error& error) {
    if (error.kind() != hipjit::ErrorKind::toolchain || !hipjit::Device().is_gpu()) throw;
    GTEST_SKIP() << error.what();
  }
  EXPECT_THAT(items, ElementsAre(3, 2, 1));
}

TEST_F(HostFunctionsOnDevice, RefuseAGpusMemory) {
  device_vector<int> on_device(3);
  if (!on_device.device().is_gpu()) GTEST_SKIP() << "the device is not a GPU";
  int* const first = on_device.data().get();
  EXPECT_THROW(hipjit::generate(first, first + 3, [] { return 1; }), hipjit::Error);
}

}  // namespace
}  // namespace test

#include <thread>

#include "algorithms/support.hpp"

namespace test {
namespace {

using hipjit::device_vector;
using hipjit::ErrorKind;
using testing::HasSubstr;
using Policies = OnDevice;

TEST_F(Policies, EnqueueOnManyStreamsFromManyThreads) {
  std::vector<std::jthread> threads;
  for (unsigned seed = 1; seed <= 4; ++seed) {
    threads.emplace_back([seed] {
      const hipjit::Stream stream;
      const auto policy = hipjit::par_nosync.on(stream);
      const device_vector<unsigned> items(100000, seed);
      device_vector<unsigned> sums(items.size());
      for (int round = 0; round < 5; ++round)
        hipjit::inclusive_scan(policy, items.begin(), items.end(), sums.begin());
      EXPECT_EQ(hipjit::reduce(policy, sums.begin(), sums.end()),
                static_cast<unsigned>(seed * 5000050000));
    });
  }
}

TEST_F(Policies, UseTheCallersDirtyScratch) {
  device_vector<unsigned> items(300000, 1U);
  std::size_t bytes = 0;
  hipjit::inclusive_scan(hipjit::par.measuring_scratch(bytes), items.begin(), items.end(),
                         items.begin());
  EXPECT_EQ(items.back(), 1U);
  ASSERT_GT(bytes, 0);

  device_vector<char> scratch(bytes + 2, 'x');
  const auto scan_with = [&](std::size_t size) {
    hipjit::inclusive_scan(hipjit::par.with_scratch(scratch.data().get() + 1, size), items.begin(),
                           items.end(), items.begin());
  };
  EXPECT_THAT(error_from(ErrorKind::invalid_argument, [&] { scan_with(bytes - 1); }),
              HasSubstr("scratch"));
  scan_with(bytes);
  EXPECT_EQ(items.back(), 300000U);
  EXPECT_EQ(scratch.front(), 'x');
  EXPECT_EQ(scratch.back(), 'x');
}

TEST_F(Policies, RefuseBadRanges) {
  device_vector<unsigned> items(10);
  const auto refusal = [](const std::function<void()>& call) {
    return error_from(ErrorKind::invalid_argument, call);
  };
  EXPECT_THAT(refusal([&] { hipjit::reduce(items.end(), items.begin()); }),
              HasSubstr("before it begins"));
  EXPECT_THAT(refusal([&] {
                hipjit::inclusive_scan(items.begin(), items.end(), static_cast<unsigned*>(nullptr));
              }),
              HasSubstr("null pointer"));
  EXPECT_THAT(refusal([&] {
                hipjit::segmented_reduce(items.begin(), items.end(), hipjit::rows_of(3),
                                         items.begin());
              }),
              HasSubstr("whole rows of 3"));
  EXPECT_THAT(refusal([&] {
                hipjit::reduce(hipjit::par.tuned("reduce.lanes=1"), items.begin(), items.end());
              }),
              HasSubstr("lanes"));

  device_vector<unsigned> elsewhere(
      10, hipjit::Device(items.device().id() == "cpu:wave32" ? "cpu:wave64" : "cpu:wave32"));
  EXPECT_THAT(
      refusal([&] { hipjit::inclusive_scan(items.begin(), items.end(), elsewhere.begin()); }),
      HasSubstr("memory of cpu:wave"));
  if (items.device().is_gpu()) {
    unsigned host[10];
    EXPECT_THAT(refusal([&] { hipjit::inclusive_scan(items.begin(), items.end(), host); }),
                HasSubstr("host pointer"));
  }
}

TEST_F(Policies, HostMemoryRunsOnTheHost) {
  const std::vector<unsigned> items{1, 2, 3};
  try {
    EXPECT_EQ(hipjit::reduce(items.data(), items.data() + 3), 6U);
  } catch (const hipjit::Error& error) {
    if (error.kind() != ErrorKind::toolchain || !hipjit::Device().is_gpu()) throw;
    GTEST_SKIP() << error.what();
  }
}

}  // namespace
}  // namespace test

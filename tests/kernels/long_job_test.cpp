// A job that keeps making new operators. CMakeLists.txt lowers the limit on loaded kernels, and
// HIPJIT_TEST_OPERATORS makes the job longer.
#include <malloc.h>

#include <fstream>
#include <thread>

#include "algorithms/support.hpp"

namespace test {
namespace {

using hipjit::device_vector;

long setting(const char* name, long fallback) {
  const char* const value = std::getenv(name);
  return value ? std::stol(value) : fallback;
}

long mappings() {
  std::ifstream maps("/proc/self/maps");
  return std::count(std::istreambuf_iterator<char>(maps), {}, '\n');
}

class LongJob : public OnDevice {
 protected:
  static auto adding(long amount) { return hipjit::op<long>("a + " + std::to_string(amount)); }

  template <class Op>
  static void apply(const hipjit::Policy& policy, device_vector<long>& items, const Op& op) {
    hipjit::transform(policy, items.begin(), items.end(), items.begin(), op);
  }

  const long m_limit = setting("HIPJIT_KERNEL_LIMIT", 1024);
};

TEST_F(LongJob, UnloadsKernelsButNotBeforeTheyHaveRun) {
  const long count = setting("HIPJIT_TEST_OPERATORS", 4 * m_limit);
  const hipjit::Stream stream;
  device_vector<long> items(10'000, 0);
  long at_the_limit = 0;
  for (long i = 1; i <= count; ++i) {
    apply(hipjit::par_nosync.on(stream), items, adding(i));
    if (i == m_limit + 1) at_the_limit = mappings();
  }
  // A kernel of the CPU device that stayed loaded would add four.
  EXPECT_LT(mappings() - at_the_limit, count - m_limit);
  stream.synchronize();
  EXPECT_EQ(items.back(), count * (count + 1) / 2);
}

TEST_F(LongJob, LoadsKernelsAgainWhileOtherThreadsUnloadThem) {
  std::vector<std::jthread> threads;
  threads.reserve(4);
  for (long first = 0; first < 4; ++first) {
    threads.emplace_back([first, kinds = 2 * m_limit] {
      device_vector<long> items(100, 0);
      long expected = 0;
      for (long i = 0; i < 3 * kinds; ++i) {
        const long amount = 1 + (first + i) % kinds;
        apply(hipjit::par, items, adding(amount));
        expected += amount;
      }
      EXPECT_EQ(items.back(), expected);
    });
  }
}

TEST_F(LongJob, FreesTheTextsOfOperatorsUnlessTheyAreInUse) {
  const auto churn = [](long first) {
    for (long i = first; i < first + 20'000; ++i) adding(i);
  };
  churn(100'000);
  const auto kept = hipjit::make_transform_iterator(hipjit::make_counting_iterator(0L), adding(-7));
  const std::size_t before = mallinfo2().uordblks;
  churn(200'000);
  // Each text that stayed would take over 100 bytes.
  EXPECT_LT(mallinfo2().uordblks, before + 200'000);
  EXPECT_EQ(hipjit::reduce(kept, kept + 3), -18);
}

}  // namespace
}  // namespace test

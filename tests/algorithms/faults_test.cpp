// Devices that run out of memory, and operators that fault. These tests take all of a device's
// memory, or leave a GPU unusable to their process, so they are a program of their own.

#include <hipjit/hipjit.h>
#include <malloc.h>
#include <sys/resource.h>
#include <unistd.h>

#include <fstream>

#include "algorithms/support.hpp"

namespace test {
namespace {

using hipjit::device_vector;
using hipjit::ErrorKind;
using hipjit::op;
using hipjit::Policy;
using testing::HasSubstr;
using Faults = OnDevice;

/// Leaves the device no memory, and then gives it back bit by bit.
class Shortage {
 public:
  Shortage() {
    m_device.release_scratch();
    getrlimit(RLIMIT_AS, &m_usual);
    if (!m_device.is_gpu()) {
      std::ifstream("/proc/self/statm") >> m_limit;
      m_limit *= getpagesize();
      relax();
      return;
    }
    // The smallest blocks come last, and so are the first to go back.
    for (const std::size_t bytes : {1 << 30, 32 << 20, 2 << 20, 64 << 10}) {
      void* block = nullptr;
      while (hipjit_allocate(nullptr, bytes, &block) == HIPJIT_SUCCESS) m_blocks.push_back(block);
    }
  }
  ~Shortage() {
    setrlimit(RLIMIT_AS, &m_usual);
    for (void* block : m_blocks) m_device.free(block);
  }

  void relax() {
    if (m_device.is_gpu()) {
      m_device.free(m_blocks.back());
      m_blocks.pop_back();
    } else {
      const rlimit limit{m_limit += 256 << 10, m_usual.rlim_max};
      setrlimit(RLIMIT_AS, &limit);
    }
  }

 private:
  hipjit::Device m_device;
  std::vector<void*> m_blocks;
  rlimit m_usual{};
  rlim_t m_limit = 0;
};

using Wide = hipjit::array<int, 20>;

/// What the calls change in place.
struct Data {
  static constexpr int k_count = 200'000;

  std::vector<int> original =
      generated(k_count, [](std::uint64_t bits) { return int(bits >> 40); });
  device_vector<int> keys{original};
  device_vector<int> values{original};
  device_vector<int> offsets{0, 7, 150'000, k_count};
  std::vector<int> staged = original;

  Wide* wide_values() { return reinterpret_cast<Wide*>(values.data().get()); }

  /// Neither takes any memory.
  void restore() {
    for (auto* items : {&keys, &values})
      keys.device().copy(items->data().get(), original.data(), 4 * k_count);
  }
  bool holds(const device_vector<int>& items, const std::vector<int>& expected) {
    keys.device().copy(staged.data(), items.data().get(), 4 * k_count);
    return staged == expected;
  }
  bool is_intact() { return holds(keys, original) && holds(values, original); }
};

using Change = std::function<void(const Policy&, Data&)>;

std::vector<std::pair<const char*, Change>> changes() {
  return {
      {"sort", [](auto& policy, Data& d) { hipjit::sort(policy, d.keys.begin(), d.keys.end()); }},
      {"sort_by_key of large values",
       [](auto& policy, Data& d) {
         hipjit::sort_by_key(policy, d.keys.begin(), d.keys.begin() + Data::k_count / 20,
                             d.wide_values());
       }},
      {"segmented_sort_by_key",
       [](auto& policy, Data& d) {
         hipjit::segmented_sort_by_key(policy, d.keys.begin(), d.keys.end(),
                                       hipjit::segments(d.offsets.begin(), d.offsets.end()),
                                       d.values.begin());
       }},
      {"sort with a comparator too large to be an argument",
       [](auto& policy, Data& d) {
         hipjit::sort(policy, d.keys.begin(), d.keys.end(),
                      op("a + table[7] < b").with("table", hipjit::array<int, 2000>{}));
       }},
      {"stable_partition",
       [](auto& policy, Data& d) {
         hipjit::stable_partition(policy, d.keys.begin(), d.keys.end(), op("a % 3 == 0"));
       }},
      {"adjacent_difference", [](auto& policy, Data& d) {
         hipjit::adjacent_difference(policy, d.keys.begin(), d.keys.end(), d.keys.begin());
       }}};
}

TEST_F(Faults, RunningOutOfMemoryLeavesTheInputIntact) {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
  if (!hipjit::Device().is_gpu()) GTEST_SKIP() << "sanitizers need unlimited address space";
#endif
  // Or what one call has freed would serve the next, whatever the limit.
  mallopt(M_MMAP_THRESHOLD, 64 << 10);
  mallopt(M_TRIM_THRESHOLD, 64 << 10);
  mallopt(M_ARENA_MAX, 1);
  Data data;
  for (const auto& [name, change] : changes()) {
    SCOPED_TRACE(name);
    data.restore();
    change(hipjit::par, data);
    const std::vector<int> keys = data.keys.to_host();
    const std::vector<int> values = data.values.to_host();
    data.restore();

    int failures = 0;
    for (Shortage shortage;; shortage.relax(), ++failures) {
      const std::string message =
          error_from(ErrorKind::out_of_memory, [&] { change(hipjit::par, data); });
      if (message == "no error") break;
      ASSERT_THAT(message, HasSubstr("out of memory"));
      ASSERT_TRUE(data.is_intact());
    }
    EXPECT_GT(failures, 0);
    EXPECT_TRUE(data.holds(data.keys, keys) && data.holds(data.values, values));
  }
}

TEST_F(Faults, TooSmallAScratchBufferLeavesTheInputIntact) {
  Data data;
  for (const auto& [name, change] : changes()) {
    SCOPED_TRACE(name);
    data.restore();
    std::size_t bytes = 0;
    change(hipjit::par.measuring_scratch(bytes), data);
    device_vector<char> scratch(bytes, hipjit::no_init);
    const auto within = [&](std::size_t size) {
      change(hipjit::par.with_scratch(scratch.data().get(), size), data);
    };
    // What fails then is the call's last request.
    EXPECT_THAT(error_from(ErrorKind::invalid_argument, [&] { within(bytes - 1); }),
                HasSubstr("scratch"));
    EXPECT_TRUE(data.is_intact());
    within(bytes);
    EXPECT_FALSE(data.is_intact());
  }
}

TEST_F(Faults, TheCInterfaceReportsMemoryThatNoDeviceHas) {
  device_vector<int> keys{3, 1, 2};
  hipjit_array array{keys.data().get(), nullptr, std::int64_t{1} << 40, 0};
  ASSERT_EQ(hipjit_type_named("int32", &array.type), HIPJIT_SUCCESS);
  EXPECT_EQ(hipjit_sort(nullptr, &array, nullptr, nullptr, nullptr), HIPJIT_ERROR_OUT_OF_MEMORY);
  EXPECT_THAT(hipjit_last_error(), HasSubstr("out of memory"));
  EXPECT_THAT(keys.to_host(), testing::ElementsAre(3, 1, 2));
  array.count = 3;
  EXPECT_EQ(hipjit_sort(nullptr, &array, nullptr, nullptr, nullptr), HIPJIT_SUCCESS);
  EXPECT_THAT(keys.to_host(), testing::ElementsAre(1, 2, 3));
}

/// The fault is in an early tile, for which all later ones wait.
std::string fault_in_a_scan(const std::string& fault) {
  device_vector<int> items(1 << 20, 1);
  items[40'000] = -1 << 30;
  return error_from(ErrorKind::device, [&] {
    hipjit::inclusive_scan(items.begin(), items.end(), items.begin(),
                           op("if (b < 0) " + fault + "; return a + b;"));
  });
}

TEST_F(Faults, AnOperatorThatTrapsEndsOnlyItsCall) {
  if (hipjit::Device().is_gpu()) GTEST_SKIP() << "a fault on a GPU ends all of the process's work";
  EXPECT_THAT(fault_in_a_scan("abort()"), HasSubstr("trapped"));
  device_vector<int> items(1 << 20, 1);
  hipjit::inclusive_scan(items.begin(), items.end(), items.begin());
  EXPECT_EQ(items.back(), 1 << 20);
}

TEST_F(Faults, AnOperatorThatFaultsOnAGpuIsAnError) {
  if (!hipjit::Device().is_gpu()) GTEST_SKIP() << "needs a GPU";
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto report = [](const char* fault) {
    std::fprintf(stderr, "%s\n", fault_in_a_scan(fault).c_str());
    const std::string later =
        error_from(ErrorKind::device, [] { device_vector<int>(9, 1).to_host(); });
    std::exit(later == "no error" || HasFailure() ? 1 : 0);
  };
  EXPECT_EXIT(report("*(volatile int*)8 = a"), testing::ExitedWithCode(0), "GPU's work.*illegal");
  EXPECT_EXIT(report("abort()"), testing::ExitedWithCode(0), "GPU's work");
}

}  // namespace
}  // namespace test

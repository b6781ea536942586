// Recorded calls of the algorithms: whichever way they were stored, they must stand for every
// kernel that the application can come to need. Nothing is compiled here but questions of type.
#include "deploy/calls.hpp"

#include <gmock/gmock.h>

#include <random>

#include "algorithms/dispatch/specialise.hpp"
#include "algorithms/recorded/compile_calls.hpp"
#include "algorithms/recorded/migration/recover_calls.hpp"
#include "algorithms/recorded/size_sweep.hpp"
#include "compile/toolchains.hpp"
#include "support/error.hpp"
#include "support/os/file.hpp"

namespace hipjit::test {
namespace {

using Texts = std::set<std::string>;

/// Notes the questions of type that plans ask, which a bundle must answer too.
struct Questions : ArtifactSource {
  Compilation answer(Query& query, const Sources& /*later*/) override {
    texts.insert(query.job.request.source);
    return compile_request(query.job.request);
  }

  Texts texts;
};

std::uint64_t setting(const char* name, std::uint64_t fallback) {
  return Settings::capture().quantity(name).value_or(fallback);
}

/// Spread evenly over the orders of magnitude, and often round.
std::int64_t random_size(std::mt19937_64& random, int most_bits) {
  const auto bits = random() % (most_bits + 1);
  const std::uint64_t size = (std::uint64_t{1} << bits) | random() % (std::uint64_t{1} << bits);
  const auto zeros = random() % 2 == 0 ? 0 : random() % (bits + 1);
  return static_cast<std::int64_t>(size >> zeros << zeros);
}

/// Makes the application's calls at random sizes, on devices of random width.
void expect_to_cover_any_run(const Texts& bundled, const char* target) {
  std::mt19937_64 random(setting("HIPJIT_TEST_SEED", 1));
  const auto questions = std::make_shared<Questions>();
  const Compiler compiler({questions});
  KernelSurvey survey(target, compiler);
  for (auto runs = setting("HIPJIT_TEST_STEPS", 300); runs > 0; --runs) {
    const auto multiprocessors = static_cast<unsigned>(random_size(random, 8));
    const bool has_rows = random() % 2 == 0;
    const Sizes sizes{
        has_rows ? random_size(random, 20) : 1, random_size(random, has_rows ? 17 : 35),
        random_size(random, random() % 2 == 0 ? 6 : 22), static_cast<std::int64_t>(random() % 3)};
    survey.set_multiprocessors(multiprocessors);
    const std::size_t known = survey.kernels().size();
    make_calls(survey.policy(), sizes);
    for (const KernelSpec& kernel : std::span(survey.kernels()).subspan(known)) {
      const std::string source = request_for_kernel(kernel, target).source;
      EXPECT_TRUE(bundled.contains(source))
          << format("{} rows of {} with {}, from item {}, on {} multiprocessors:\n{}", sizes.rows,
                    sizes.row_length, sizes.other, sizes.skipped, multiprocessors, source);
    }
  }
  EXPECT_GT(survey.kernels().size(), 40);
  EXPECT_THAT(questions->texts,
              testing::AllOf(testing::Not(testing::IsEmpty()), testing::IsSubsetOf(bundled)));
}

class Calls : public testing::TestWithParam<const char*> {
 protected:
  void SetUp() override {
    if (!toolchain_if_any(Target(GetParam()).platform())) GTEST_SKIP() << "there is no toolchain";
  }

  static void expect_to_be_complete(const std::vector<RecordedCall>& calls) {
    const auto questions = std::make_shared<Questions>();
    const Compiler compiler({questions});
    KernelSurvey survey(GetParam(), compiler);
    for (const RecordedCall& call : for_targets(calls, {GetParam()})) {
      try {
        if (call.target == GetParam()) survey_every_size(StoredCall(call.description), survey);
      } catch (const Error& error) {
        EXPECT_TRUE(call.failed) << error.what();
      }
    }
    Texts bundled = questions->texts;
    for (const KernelSpec& kernel : survey.kernels())
      bundled.insert(request_for_kernel(kernel, GetParam()).source);
    expect_to_cover_any_run(bundled, GetParam());
  }
};

class CallsOnEachDevice : public Calls {};
INSTANTIATE_TEST_SUITE_P(Calls, CallsOnEachDevice,
                         testing::Values("cpu", "gfx90a", "gfx1100", "sm_90"));

TEST_P(CallsOnEachDevice, StandForEverySizeAndCoreCount) {
  expect_to_be_complete(
      calls_made_by("cpu", [](const Policy& policy) { make_calls(policy, {2, 3, 1}); }));
}

/// The samples are recordings of the same calls, made by the release that introduced each format.
class CallsOfARelease : public Calls {
 protected:
  static Recording sample(const char* name) {
    return read_recording(read_file(TESTS_FOLDER "/samples/" + std::string(name)));
  }

  static void expect_to_recover(const char* name) {
    Recording recording = sample(name);
    EXPECT_THAT(migration::recover_calls(recording), testing::IsEmpty());
    expect_to_be_complete(recording.calls);
  }
};
INSTANTIATE_TEST_SUITE_P(Calls, CallsOfARelease, testing::Values("cpu"));

TEST_P(CallsOfARelease, AreReadFromVersion3) {
  expect_to_be_complete(sample("version-3-calls.hjr").calls);
}

TEST_P(CallsOfARelease, AreRecoveredFromCpuKernels) {
  expect_to_recover("version-2-calls-cpu.hjr");
}
TEST_P(CallsOfARelease, AreRecoveredFromGpuKernels) {
  expect_to_recover("version-2-calls-gpu.hjr");
}

}  // namespace
}  // namespace hipjit::test

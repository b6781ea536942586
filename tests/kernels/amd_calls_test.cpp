// Compiles for the AMD GPU that HIPJIT_ARCH names the calls that the algorithms' own tests make,
// which CMakeLists.txt has recorded in the folder HIPJIT_TEST_RECORDINGS.
//
// HIPJIT_TEST_CALLS is how many of them, or "all". HIPJIT_TEST_SEED draws other calls and sizes.
#include <gtest/gtest.h>

#include <filesystem>
#include <random>

#include "algorithms/dispatch/specialise.hpp"
#include "algorithms/recorded/compile_calls.hpp"
#include "algorithms/recorded/kernel_survey.hpp"
#include "algorithms/recorded/stored_call.hpp"
#include "support/os/environment.hpp"
#include "support/os/file.hpp"

namespace hipjit {
namespace {

std::vector<RecordedCall> recorded_calls(const std::string& folder, const std::string& target) {
  Recording all;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    if (entry.path().extension() == ".hjr") all.append(read_recording(read_file(entry.path())));
  }
  std::vector<RecordedCall> calls = for_targets(all.calls, {target});
  // Some tests are of operators that must not compile.
  std::erase_if(calls,
                [&](const RecordedCall& call) { return call.failed || call.target != target; });
  return calls;
}

/// A recording keeps no sizes. Those that an algorithm refuses, such as a k above the length, are
/// drawn again. False if it takes none, as in the tests of bad arguments.
bool plan_at_some_size(const StoredCall& call, KernelSurvey& survey, std::mt19937_64& random) {
  const StoredCall::Replay replay = call.replay({});
  for (int attempt = 0; attempt < 32; ++attempt) {
    const auto up_to_bits = [&](unsigned bits) {
      const std::uint64_t limit = std::uint64_t{2} << random() % bits;
      return static_cast<std::int64_t>(1 + random() % limit);
    };
    const bool has_rows = call.has_rows() && random() % 3 == 0;
    try {
      replay(survey.policy(),
             {has_rows ? up_to_bits(12) : 1, up_to_bits(has_rows ? 14 : 26), up_to_bits(10)});
      return true;
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::invalid_argument) throw;
    }
  }
  return false;
}

/// Some operators are refused before any compiler sees them, and so are not recorded as failed.
bool compiles_for_the_cpu(const StoredCall& call, std::mt19937_64& random) {
  KernelSurvey survey("cpu", default_compiler());
  try {
    plan_at_some_size(call, survey, random);
    for (const KernelSpec& kernel : survey.kernels()) compile_kernel(kernel, "cpu");
    return true;
  } catch (const Error&) {
    return false;
  }
}

TEST(CallsOfTheTests, CompileForAmd) {
  const auto target = environment("HIPJIT_ARCH");
  const auto folder = environment("HIPJIT_TEST_RECORDINGS");
  if (!target || !folder) GTEST_SKIP() << "HIPJIT_ARCH or HIPJIT_TEST_RECORDINGS is not set";
  std::vector<RecordedCall> calls = recorded_calls(*folder, *target);
  if (calls.empty()) GTEST_SKIP() << "the tests were skipped, and so made no calls";

  const std::string seed = *target + environment("HIPJIT_TEST_SEED").value_or("");
  std::seed_seq seeds(seed.begin(), seed.end());
  std::mt19937_64 random(seeds);
  std::ranges::shuffle(calls, random);
  const std::string wanted = environment("HIPJIT_TEST_CALLS").value_or("10");
  if (wanted != "all") calls.resize(std::min(calls.size(), std::stoul(wanted)));

  KernelSurvey survey(*target, default_compiler());
  std::size_t next_kernel = 0;
  std::size_t planned = 0;
  for (const RecordedCall& recorded : calls) {
    const StoredCall call(recorded.description);
    try {
      planned += plan_at_some_size(call, survey, random) ? 1 : 0;
      while (next_kernel < survey.kernels().size())
        compile_kernel(survey.kernels()[next_kernel++], *target);
    } catch (const Error& error) {
      if (error.kind() == ErrorKind::toolchain) GTEST_SKIP() << error.what();
      EXPECT_FALSE(compiles_for_the_cpu(call, random)) << call.algorithm() << ": " << error.what();
      next_kernel = survey.kernels().size();
    }
    std::printf("%zu of %zu calls, %zu kernels\n", planned, calls.size(), next_kernel);
    std::fflush(stdout);
  }
  EXPECT_GT(planned, 0) << "every call was refused";
}

}  // namespace
}  // namespace hipjit

// The quick, seeded version of the fuzzer, and what the fuzzer has found.
#include <gtest/gtest.h>

#include <filesystem>
#include <random>

#include "fuzz/parsers.hpp"
#include "support/os/file.hpp"

namespace hipjit::test {
namespace {

TEST(Parsers, AcceptTheirSeedsAndSurviveMutations) {
  std::minstd_rand random(1);
  for (const std::string& seed : seed_inputs()) {
    ASSERT_TRUE(parse_anything(seed)) << int{seed[0]};
    for (int round = 0; round < 1500; ++round) {
      std::string input = seed;
      for (unsigned edits = 1 + random() % 4; edits > 0; --edits)
        input[1 + random() % (input.size() - 1)] = static_cast<char>(random());
      if (round % 4 == 0) input.resize(1 + random() % input.size());
      ASSERT_NO_THROW(parse_anything(input)) << int{seed[0]} << ", round " << round;
    }
  }
}

TEST(Parsers, SurviveEarlierFindings) {
  for (const auto& finding : std::filesystem::directory_iterator(HIPJIT_FINDINGS)) {
    EXPECT_NO_THROW(parse_anything(read_file(finding.path()))) << finding;
  }
}

}  // namespace
}  // namespace hipjit::test

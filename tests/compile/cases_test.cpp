// Each file in cases/ states its options, name expressions and expected outcome.
#include <filesystem>
#include <set>

#include "compile/support.hpp"

namespace hipjit::test {
namespace {

std::set<std::string> case_names() {
  std::set<std::string> names;
  for (const auto& file : std::filesystem::directory_iterator(HIPJIT_CASES))
    names.insert(file.path().stem());
  return names;
}

class Case : public WithToolchain, public testing::WithParamInterface<std::string> {};

TEST_P(Case, MeetsItsExpectation) {
  const Toolchain toolchain = toolchain_for(Platform::amd);
  if (GetParam() == "type_bf16_builtin" && toolchain.clang_major < 17)
    GTEST_SKIP() << "this Clang has no __bf16 arithmetic";
  if (contains(GetParam(), "rocprim") && !is_directory("/usr/include/rocprim"))
    GTEST_SKIP() << "rocPRIM is not installed";

  const Request request = annotated_request(format("{}/{}.hip", HIPJIT_CASES, GetParam()));
  const std::string expectation = annotations(request.source, "expect").at(0);
  const Artifact artifact = drop_in().compile(request);
  if (expectation == "compiles") {
    EXPECT_THAT(artifact, Compiles());
    EXPECT_THAT(artifact.lowered_names, testing::Each(testing::StartsWith("_Z")));
  } else if (GetParam() == "crash_forced_target_feature" && toolchain.clang_major >= 22) {
    // These releases of LLVM crash before they name the instruction.
    EXPECT_THAT(artifact, testing::AnyOf(FailsWith("mfma"), FailsWith("the compiler crashed")));
  } else {
    EXPECT_THAT(artifact, FailsWith(split(expectation, "\"").at(1)));
  }
}

INSTANTIATE_TEST_SUITE_P(All, Case, testing::ValuesIn(case_names()),
                         [](const auto& info) { return info.param; });

}  // namespace
}  // namespace hipjit::test

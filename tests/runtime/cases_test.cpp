// What the cases of tests/compile expect to compile for AMD compiles for NVIDIA and the CPU too.
#include <filesystem>

#include "deploy/default_compiler.hpp"
#include "runtime/support.hpp"
#include "support/rtc_client.hpp"

namespace hipjit {
namespace {

class Cases : public testing::TestWithParam<std::string> {};
INSTANTIATE_TEST_SUITE_P(, Cases, testing::Values("cpu:wave64", "sm_90"), test::identifier_for);

TEST_P(Cases, CompileUnlessTheyAreForAmdAlone) {
  HIPJIT_SKIP_WITHOUT_TOOLCHAIN(GetParam());
  int compiled = 0;
  for (const auto& file : std::filesystem::directory_iterator(HIPJIT_CASES)) {
    Request request = annotated_request(file.path());
    if (annotations(request.source, "expect").at(0) != "compiles") continue;
    if (contains(request.source, "rocprim") || contains(request.source, "amdgcn")) continue;
    request.target = GetParam();
    const auto artifact = compile_request(request).artifact;
    EXPECT_TRUE(artifact->succeeded) << artifact->log;
    ++compiled;
  }
  EXPECT_GE(compiled, 30);
}

}  // namespace
}  // namespace hipjit

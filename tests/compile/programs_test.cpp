// The built files, as users run and load them.
#include <nlohmann/json.hpp>

#include "code_object/elf.hpp"
#include "compile/support.hpp"
#include "support/os/environment.hpp"
#include "support/os/process.hpp"

namespace hipjit::test {
namespace {

const std::string k_programs = HIPJIT_PROGRAMS;

std::string hipjit(Strings arguments, const Strings& variables = {}) {
  arguments.insert(arguments.begin(), HIPJIT_CLI);
  return output_of({arguments, variables});
}

using Programs = WithToolchain;

TEST_F(Programs, AnUnmodifiedClientRunsOnTheDropIn) {
  const std::string linked_to_runtime = HIPJIT_CLIENT_OF_RUNTIME;
  if (linked_to_runtime.empty()) GTEST_SKIP() << "AMD's header and library were not found";
  EXPECT_EQ(output_of({{linked_to_runtime}}), "refused\n");
  EXPECT_EQ(output_of({{linked_to_runtime}, {"LD_PRELOAD=" HIPJIT_DROP_IN}}), "compiled\n");

  const std::string linked_to_hiprtc = HIPJIT_CLIENT_OF_HIPRTC;
  if (linked_to_hiprtc.empty()) return;
  const std::string drop_in = HIPJIT_DROP_IN;
  EXPECT_EQ(output_of({{linked_to_hiprtc}}), "refused\n");
  EXPECT_EQ(output_of({{linked_to_hiprtc}, {"LD_PRELOAD=" + drop_in}}), "compiled\n");
  EXPECT_EQ(
      output_of({{linked_to_hiprtc}, {"LD_LIBRARY_PATH=" + drop_in.substr(0, drop_in.rfind('/'))}}),
      "compiled\n");
}

TEST_F(Programs, TheDropInOpensUnderEachName) {
  for (const char* suffix : {".5", ".6", ".7"})
    EXPECT_THAT(RtcClient(HIPJIT_DROP_IN + std::string(suffix)).compile(storing("1")), Compiles());
}

TEST_F(Programs, InspectShowsResourcesAndInstructions) {
  const ScratchFolder folder;
  const std::string code = folder / "a b.hsaco";
  hipjit({"compile", k_programs + "/histogram.hip", "--arch", "gfx90a", "-o", code, "--",
          "-DBINS=256"});
  const auto report = nlohmann::json::parse(hipjit({"inspect", "--json", code}));
  EXPECT_EQ(report["target"], "gfx90a");
  EXPECT_EQ(report["kernels"][0]["shared_bytes"], 1024);
  EXPECT_THAT(hipjit({"inspect", "--disassemble", code}),
              AllOf(HasSubstr("histogram"), HasSubstr("ds_add_u32")));
  EXPECT_THAT(hipjit({"inspect", k_programs + "/histogram.hip"}), HasSubstr("not a well-formed"));
}

TEST_F(Programs, CacheCommands) {
  const ScratchFolder folder;
  const Strings variables = {"HIPJIT_CACHE_DIR=" + folder.path()};
  const auto report = [&](Strings words) {
    words.insert(words.begin(), {"cache", "--json"});
    return nlohmann::json::parse(hipjit(words, variables));
  };
  EXPECT_EQ(report({"stats"})["entries"], 0);
  hipjit({"compile", k_programs + "/nbody.hip", "--arch", "gfx90a", "-o", folder / "out"},
         variables);
  EXPECT_GT(report({"stats"})["bytes"], 8 << 10);
  EXPECT_LE(report({"trim", "--size", "8K"})["bytes"], 8 << 10);
  EXPECT_EQ(report({"clear"})["entries"], 0);
  EXPECT_TRUE(is_file(folder / "out"));
  EXPECT_THAT(hipjit({"cache", "purge"}), HasSubstr("stats, trim or clear"));
}

TEST_F(Programs, DoctorSaysWhatWasChosenAndWhatIsWrong) {
  const auto report = nlohmann::json::parse(hipjit({"doctor", "--json"}))["AMD"];
  EXPECT_EQ(report["chosen by"], "HIP_PATH=" + environment("HIP_PATH").value());
  EXPECT_TRUE(report.contains("engine") && report.contains("why") && report.contains("trial"))
      << report;
  EXPECT_THAT(hipjit({"doctor"}, {"HIP_PATH=/no/such/rocm"}),
              HasSubstr("HIP_PATH is '/no/such/rocm'"));
}

}  // namespace
}  // namespace hipjit::test

// Targets, the table of architectures, and the settings from which a target is chosen.
#include <hipjit/inspect.hpp>

#include "compile/default_target.hpp"
#include "compile/support.hpp"
#include "support/os/process.hpp"
#include "support/serialize.hpp"

namespace hipjit::test {
namespace {

TEST(Targets, AreParsed) {
  const struct {
    const char* text;
    Platform platform;
    const char* processor;
    const char* row;
  } cases[] = {{"gfx90a:sramecc+:xnack-", Platform::amd, "gfx90a", "gfx90a"},
               {"gfx11-generic", Platform::amd, "gfx11-generic", "gfx11-generic"},
               {"gfx1999", Platform::amd, "gfx1999", "gfx1030"},
               {"", Platform::amd, "", "gfx900"},
               {"sm_90a", Platform::nvidia, "sm_90a", "sm_90"},
               {"compute_80", Platform::nvidia, "compute_80", "sm_80"},
               {"sm_", Platform::nvidia, "sm_", "sm_86"},
               {"cpu:wave64", Platform::cpu, "cpu:wave64", "gfx90a"}};
  for (const auto& [text, platform, processor, row] : cases) {
    const Target target = text;
    EXPECT_EQ(target.platform(), platform) << text;
    EXPECT_EQ(target.processor(), processor);
    EXPECT_EQ(target.architecture().name, row);
    EXPECT_EQ(encode(target), encode(std::string(text)));
  }
}

TEST(Targets, RunWhereTheProcessorAndTheFeaturesAgree) {
  EXPECT_TRUE(Target("gfx90a").runs_on("gfx90a:xnack+"));
  EXPECT_TRUE(Target("gfx90a:xnack-:sramecc+").runs_on("gfx90a:sramecc+:xnack-"));
  EXPECT_TRUE(Target("gfx9-4-generic").runs_on("gfx950:xnack-"));
  EXPECT_FALSE(Target("gfx90a:xnack-").runs_on("gfx90a"));
  EXPECT_FALSE(Target("gfx9-generic").runs_on("gfx90a"));
  EXPECT_FALSE(Target("gfx1100").runs_on("gfx11-generic"));
  EXPECT_FALSE(Target().runs_on("gfx908"));
}

TEST(Settings, AreASnapshot) {
  const ScopedVariable before("HIPJIT_TEST_SETTING", "2K");
  const ScopedVariable empty("HIPJIT_TEST_EMPTY", "");
  const Settings settings = Settings::capture();
  const ScopedVariable after("HIPJIT_TEST_SETTING", "on");
  EXPECT_EQ(settings.quantity("HIPJIT_TEST_SETTING"), 2048);
  EXPECT_EQ(settings.get("HIPJIT_TEST"), std::nullopt);
  EXPECT_EQ(settings.get("HIPJIT_TEST_EMPTY"), std::nullopt);
  EXPECT_THAT(settings.with("HIPJIT_TEST_SETTING", "a::b").list("HIPJIT_TEST_SETTING", ":"),
              ElementsAre("a", "b"));
  EXPECT_THAT(error_from([&] { settings.is_on("HIPJIT_TEST_SETTING", true); }), HasSubstr("'2K'"));
}

using Occupancy = WithToolchain;

// Holds the table against LLVM's own knowledge of each processor, and reads each Clang's triples.
TEST_F(Occupancy, IsWhatClangReports) {
  const Toolchain toolchain = toolchain_for(Platform::amd);
  if (toolchain.clang_major < 16) GTEST_SKIP() << "this clang lacks gfx1100's register file";
  const ScratchFolder folder;
  const std::string source = folder.write("k.ll", R"(
    define amdgpu_kernel void @k() #0 { call void asm sideeffect "", "~{v99}"() ret void }
    attributes #0 = { "amdgpu-flat-work-group-size"="1,256" })");
  const Strings known = split(output_of({{toolchain.clang, "--target=amdgcn-amd-amdhsa",
                                          "-nogpulib", "--print-supported-cpus"}}),
                              " \t\n");
  for (const Architecture& row : architectures()) {
    const std::string name(row.name);
    if (!has(known, name)) continue;
    const std::string log = output_of(
        {{toolchain.clang, "--target=amdgcn-amd-amdhsa", "-mcpu=" + name, "-nogpulib", "-w",
          "-Rpass-analysis=kernel-resource-usage", "-c", source, "-o", folder / "k.o"}});
    const CodeReport report = inspect(read_file(folder / "k.o"));
    EXPECT_EQ(report.target, name);
    EXPECT_EQ(report.kernels.at(0).wave_size, row.wave_size) << name;
    EXPECT_THAT(log, HasSubstr(format("Occupancy [waves/SIMD]: {} ", report.kernels[0].waves)))
        << name;
  }
}

using SeveralArchitectures = WithToolchain;

TEST_F(SeveralArchitectures, AreTakenAsTheToolchainsHiprtcTakesThem) {
  Request request = storing("1", "", {"--offload-arch=gfx90a"});
  request.target = "gfx1030";
  const ScopedVariable no_default("HIPJIT_ARCH", std::nullopt);
  const Artifact artifact = drop_in().compile(request);
  if (toolchain_for(Platform::amd).hip_version.major < 7) {
    EXPECT_THAT(artifact, FailsWith("gfx90a and gfx1030"));
    return;
  }
  ASSERT_THAT(artifact, Compiles());
  if (error_from([] { default_target(); }) == "no error") GTEST_SKIP() << "the GPU here decides";
  EXPECT_EQ(inspect(artifact.code).target, "gfx90a");
  EXPECT_THAT(artifact.log, HasSubstr("for gfx90a alone"));
  const ScopedVariable device("HIPJIT_ARCH", "gfx1030");
  EXPECT_EQ(inspect(drop_in().compile(request).code).target, "gfx1030");
}

}  // namespace
}  // namespace hipjit::test

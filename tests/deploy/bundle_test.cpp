// hipjit run, hipjit bundle, and running from a bundle.
#include <csignal>
#include <filesystem>

#include "compile/toolchains.hpp"
#include "deploy/sandbox.hpp"

namespace hipjit::test {
namespace {

namespace fs = std::filesystem;

const Strings k_application = {k_rtc_application, "k.hip", "name=fill<int>", "-Iinclude"};
const Strings k_from_bundle = k_bare_machine + Strings{"HIPJIT_BUNDLES=app.hjb"};

class Bundles : public Sandbox {
 protected:
  static std::string record(const Strings& application, const Strings& environment = {}) {
    return run(Strings{k_hipjit, "run", "--record", "app.hjr", "--"} + application, environment)
        .out;
  }
  static void bundle(const Strings& words = {}) {
    succeed(Strings{k_hipjit, "bundle", "app.hjr", "-o", "app.hjb"} + words);
  }
  static json report_of(const Strings& application, const Strings& environment = {}) {
    run(Strings{k_hipjit, "run", "--json", "--report", "report", "--"} + application, environment);
    return json::parse(read_file("report"));
  }
};

TEST_F(Bundles, RunTakesOverAnApplicationOfAmdsLibrary) {
  const std::string program = BUILD_FOLDER "/tests/bin/amd_application";
  if (!is_file(program)) GTEST_SKIP() << "AMD's hipRTC is not installed";
  const Strings application = {program, "k.hip", "count=3", "-Iinclude", k_gfx90a};
  EXPECT_EQ(report_of(application)["compiles"], 3);
  const json second = report_of(application);
  EXPECT_EQ(second["compiles"], 0);
  EXPECT_EQ(second["hits_by_store"]["disk"], 3);
  EXPECT_GT(second["hit_seconds"], 0);
}

TEST_F(Bundles, RunIsTransparent) {
  const Strings shell = {k_hipjit, "run", "--", "sh", "-c"};
  const Outcome outcome = run(shell + Strings{"cat; exit 7"}, {}, "input");
  EXPECT_EQ(outcome.status, 7);
  EXPECT_EQ(outcome.out, "input");
  EXPECT_EQ(run(shell + Strings{"kill -9 $$"}).status, 128 + SIGKILL);
  EXPECT_EQ(run({k_hipjit, "run", "--", "./missing"}).status, 127);
  EXPECT_THAT(refusal({k_hipjit, "run", "--record", "/proc/none/r", "--", "touch", "ran"}),
              HasSubstr("cannot write"));
  EXPECT_FALSE(is_file("ran"));
}

TEST_F(Bundles, ServeOtherTargetsWithNoCompilerHeadersOrDisk) {
  const std::string recorded = record(k_application + Strings{k_gfx90a});
  const std::string other = succeed(k_application + Strings{"--offload-arch=gfx1030"});
  fs::remove_all("include");
  bundle({"--arch", "gfx90a,gfx1030"});
  EXPECT_EQ(succeed(k_application + Strings{"--offload-arch=gfx1030"}, k_from_bundle), other);
  EXPECT_EQ(succeed(k_application + Strings{k_gfx90a + ":sramecc+:xnack-"}, k_from_bundle),
            recorded);
  EXPECT_THAT(refusal(k_application + Strings{"--offload-arch=gfx908"}, k_from_bundle),
              testing::AllOf(HasSubstr("HIP_PATH is '/proc/none'"),
                             HasSubstr("No bundle holds 'k.hip' for gfx908"),
                             HasSubstr("for gfx1030, gfx90a")));
}

TEST_F(Bundles, AreBuiltForNvidiaFromRecordedHeaders) {
  if (!toolchain_if_any(Platform::nvidia)) GTEST_SKIP() << "NVRTC is not installed";
  record(k_application + Strings{k_gfx90a});
  const Strings on_nvidia = k_application + Strings{"--gpu-architecture=sm_80"};
  const std::string expected = succeed(on_nvidia);
  fs::remove_all("include");
  bundle({"--arch", "sm_80"});
  EXPECT_EQ(succeed(on_nvidia, k_from_bundle), expected);
}

TEST_F(Bundles, YieldToAChangedOrShadowingHeader) {
  const Strings application = {k_rtc_application, "k.hip", "-Iearly", "-Iinclude", k_gfx90a};
  write("early/other.h", "");
  const std::string recorded = record(application);
  bundle();
  write("early/value.h", "#define VALUE 4\n");
  EXPECT_THAT(refusal(application, k_from_bundle), HasSubstr("early/value.h' was not there"));
  fs::rename("early/value.h", "include/value.h");
  EXPECT_THAT(refusal(application, k_from_bundle), HasSubstr("include/value.h' differs"));
  EXPECT_NE(succeed(application, {"HIPJIT_BUNDLES=app.hjb"}), recorded);
}

TEST_F(Bundles, NoticeANewSubfolderAndARemovedOverride) {
  const Strings application = {k_rtc_application, "k.hip", "-Iearly", "-Iinclude", k_gfx90a};
  write("k.hip", replace_all(read_file("k.hip"), "<value.h>", "<lib/value.h>"));
  write("include/lib/value.h", "#define VALUE 3\n");
  write("early/other.h", "");
  record(application);
  bundle();
  write("early/lib/value.h", "#define VALUE 4\n");
  EXPECT_THAT(refusal(application, k_from_bundle), HasSubstr("was not there"));
  record(application);
  bundle();
  fs::remove_all("early");
  EXPECT_THAT(refusal(application, k_from_bundle), HasSubstr("value.h' would be read instead"));
}

TEST_F(Bundles, NoticeANewFolderThatShadowsASystemHeader) {
  write("k.hip", "#include <stddef.h>\nextern \"C\" __global__ void k() {}\n");
  const std::string recorded = record({k_rtc_application, "k.hip", k_gfx90a});
  bundle();
  const Strings with_folder = {k_rtc_application, "k.hip", "-Iinclude", k_gfx90a};
  EXPECT_EQ(succeed(with_folder, k_from_bundle), recorded);
  write("include/stddef.h", "");
  EXPECT_THAT(refusal(with_folder, k_from_bundle), HasSubstr("stddef.h' was not there"));
}

TEST_F(Bundles, FollowMovedHeadersButTellVariantsApart) {
  write("variant/value.h", "#define VALUE 4\n");
  const auto with = [&](const std::string& folder) {
    return Strings{k_rtc_application, "k.hip", "-I" + m_folder + "/" + folder, k_gfx90a};
  };
  // Two processes, one recording.
  record({"sh", "-c", join(with("include"), " ") + ">a && " + join(with("variant"), " ") + ">b"});
  bundle();
  fs::rename("variant", "moved");
  fs::remove_all("include");
  ASSERT_NE(read_file("a"), read_file("b"));
  EXPECT_EQ(succeed(with("include"), k_from_bundle), read_file("a"));
  EXPECT_EQ(succeed(with("variant"), k_from_bundle), read_file("b"));
  EXPECT_EQ(succeed(with("moved"), k_from_bundle), read_file("b"));
  EXPECT_THAT(refusal(with("unknown"), k_from_bundle), HasSubstr("is missing"));
}

TEST_F(Bundles, HoldLinksForOtherTargets) {
  write("a.hip", "__device__ int f();\nextern \"C\" __global__ void k(int* p) { *p = f(); }\n");
  write("b.hip", "__device__ int f() { return 7; }\n");
  const Strings application = {k_rtc_application, "a.hip", "link=b.hip", "-fgpu-rdc"};
  record(application, {"HIPJIT_ARCH=gfx90a"});
  bundle({"--arch", "gfx1030"});
  EXPECT_THAT(succeed(application, k_from_bundle + Strings{"HIPJIT_ARCH=gfx1030"}),
              HasSubstr("amdhsa--gfx1030"));
}

TEST_F(Bundles, RepeatARecordedFailureAndRefuseANewOne) {
  write("k.hip", "#ifdef __gfx1030__\n#error not here\n#endif\n");
  record({k_rtc_application, "k.hip", k_gfx90a});
  EXPECT_THAT(refusal({k_hipjit, "bundle", "app.hjr", "-a", "gfx1030", "-o", "app.hjb"}),
              HasSubstr("'k.hip' does not compile for gfx1030"));
  EXPECT_FALSE(is_file("app.hjb"));
  const Strings failing = {k_rtc_application, "k.hip", "--offload-arch=gfx1030"};
  record(failing);
  bundle();
  EXPECT_THAT(refusal(failing, k_from_bundle), HasSubstr("not here"));
}

TEST_F(Bundles, HoldAlgorithmsByName) {
  succeed(
      {k_hipjit, "compile", "--type", "float32", "-a", "cpu", "--cpu-level", "2", "-o", "app.hjb"});
  EXPECT_EQ(succeed({k_sorting_application}, k_from_bundle + Strings{"HIPJIT_DEVICE=cpu"}), "10\n");
}

TEST_F(Bundles, AreFoundWhenEmbeddedInALibrary) {
  const std::string recorded = record(k_application + Strings{k_gfx90a});
  bundle();
  write("embed.c", "#include <hipjit/embed.h>\nHIPJIT_EMBED_BUNDLE(\"app.hjb\");\n");
  succeed({C_COMPILER, "-shared", "-Wl,--gc-sections", "-s",
           "-I" + k_tests_folder + "/../../include", "embed.c", "-o", "embed.so"});
  fs::remove("app.hjb");
  EXPECT_EQ(
      succeed(k_application + Strings{k_gfx90a}, k_bare_machine + Strings{"LD_PRELOAD=./embed.so"}),
      recorded);
}

TEST_F(Bundles, ThatAreDamagedCostACompileOrAreNamed) {
  const Strings application = k_application + Strings{k_gfx90a};
  const std::string recorded = record(application);
  bundle();
  const std::string whole = read_file("app.hjb");
  std::string flipped = whole;
  flipped[whole.size() / 2] ^= 1;
  std::string newer = whole;
  newer[14] = 99;
  for (const auto& [bytes, complaint] : {std::pair<std::string, std::string>{"", "empty"},
                                         {whole.substr(0, whole.size() - 1), "damaged"},
                                         {flipped, "damaged"},
                                         {newer, "version 99"},
                                         {read_file("app.hjr"), "not a hipjit bundle"}}) {
    write("app.hjb", bytes);
    EXPECT_EQ(succeed(application, {"HIPJIT_BUNDLES=app.hjb"}), recorded);
    EXPECT_THAT(refusal(application, k_from_bundle), HasSubstr(complaint));
    EXPECT_THAT(refusal({k_hipjit, "bundle", "--list", "app.hjb"}), HasSubstr(complaint));
  }
  EXPECT_THAT(refusal(application, {"HIPJIT_BUNDLES=gone.hjb"}),
              HasSubstr("HIPJIT_BUNDLES names 'gone.hjb'"));
  write("app.hjr", read_file("app.hjr").substr(0, 100));
  EXPECT_THAT(refusal({k_hipjit, "bundle", "app.hjr", "-o", "new.hjb"}),
              HasSubstr("'app.hjr': it is damaged"));
}

}  // namespace
}  // namespace hipjit::test

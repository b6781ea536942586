// Applications that call the algorithms, on a machine with no compiler: other sizes, other targets
// and other releases than those that were recorded.
#include <filesystem>

#include "deploy/bundles/bundle_keys.hpp"
#include "deploy/sandbox.hpp"
#include "support/format.hpp"

namespace hipjit::test {
namespace {

const Strings k_on_cpu = {"HIPJIT_DEVICE=cpu"};

class BundledAlgorithms : public Sandbox {
 protected:
  static Strings from(const std::string& bundle) {
    return k_bare_machine + k_on_cpu + Strings{"HIPJIT_BUNDLES=" + bundle};
  }

  static void record_and_bundle(const std::string& bundle, const Strings& words = {}) {
    succeed({k_hipjit, "run", "--record", "app.hjr", "--", k_sorting_application, "--and-compile"},
            k_on_cpu + Strings{"HIPJIT_CPU_THREADS=1"});
    succeed(Strings{k_hipjit, "bundle", "app.hjr", "--cpu-level", "2", "-o", bundle} + words);
  }

  /// Runs the first line of the application's error, as a user would paste it into a shell.
  static std::string follow_advice(const Strings& environment) {
    const std::string error = refusal({k_sorting_application}, environment);
    std::string command = error.substr(0, error.find('\n'));
    succeed({"/bin/sh", "-c", command},
            k_on_cpu + Strings{format("PATH={}/bin:{}", BUILD_FOLDER, getenv("PATH"))});
    return command;
  }

  static void make_outdated(const std::string& path) {
    const std::string bytes = read_file(path);
    const Bundle bundle = Bundle::in_memory(bytes);
    std::map<Digest, std::string> values;
    bundle.for_each([&](const Digest& key, const std::string& value) { values[key] = value; });
    BundleInfo info = bundle.info();
    info.kernels = "those of another release";
    write(path, write_bundle(info, values));
  }

  static std::string sample(const std::string& name) { return k_tests_folder + "/samples/" + name; }
};

TEST_F(BundledAlgorithms, ServeLongerInputsOnMoreCores) {
  record_and_bundle("app.hjb");
  const Strings longer = {"ITEMS=1000000", "HIPJIT_CPU_THREADS=3", "CPATH=/proc/none"};
  EXPECT_EQ(succeed({k_sorting_application, "--and-compile"}, from("app.hjb") + longer), "20\n");
}

TEST_F(BundledAlgorithms, AreRenewedByTheCommandThatAMissStartsWith) {
  const std::string bundle = "it's $HOME.hjb";
  record_and_bundle(bundle);
  std::filesystem::remove("app.hjr");
  make_outdated(bundle);
  EXPECT_THAT(follow_advice(from(bundle)), testing::StartsWith("hipjit bundle "));
  EXPECT_EQ(succeed({k_sorting_application, "--and-compile"}, from(bundle)), "20\n");
}

TEST_F(BundledAlgorithms, AreRenewedFromTheLibraryThatEmbedsThem) {
  record_and_bundle("app.hjb");
  make_outdated("app.hjb");
  write("embed.c", "#include <hipjit/embed.h>\nHIPJIT_EMBED_BUNDLE(\"app.hjb\");\n");
  succeed({C_COMPILER, "-shared", "-I" + k_tests_folder + "/../../include", "embed.c", "-o",
           "embed.so"});
  EXPECT_EQ(follow_advice(from("") + Strings{"LD_PRELOAD=./embed.so"}),
            "hipjit bundle ./embed.so -o embed.so.hjb");
  EXPECT_EQ(succeed({k_sorting_application, "--and-compile"}, from("embed.so.hjb")), "20\n");
  EXPECT_THAT(refusal({k_hipjit, "bundle", "embed.so", "-o", "embed.so"}), HasSubstr("overwrite"));
}

TEST_F(BundledAlgorithms, GainATargetByTheCommandThatAMissStartsWith) {
  succeed({k_hipjit, "bundle", "--algorithm", "copy", "--type", "float32", "-a", "gfx90a",
           "--cpu-level", "2", "-o", "app.hjb"});
  EXPECT_EQ(follow_advice(from("app.hjb")), "hipjit bundle app.hjb --arch cpu,gfx90a -o app.hjb");
  EXPECT_EQ(json::parse(succeed({k_hipjit, "bundle", "--list", "app.hjb", "--json"}))["targets"],
            json({"cpu", "gfx90a"}));
}

TEST_F(BundledAlgorithms, GainACallByTheCommandThatAMissStartsWith) {
  succeed({k_hipjit, "bundle", "--algorithm", "scan", "--type", "float32", "-a", "cpu",
           "--cpu-level", "2", "-o", "app.hjb"});
  EXPECT_THAT(follow_advice(from("app.hjb")), testing::StartsWith("hipjit run --record "));
  EXPECT_EQ(succeed({k_sorting_application}, from("app.hjb")), "10\n");
}

TEST_F(BundledAlgorithms, ComeFromARecordingOfVersion1) {
  succeed({k_hipjit, "bundle", sample("version-1-algorithms.hjr"), "--cpu-level", "2", "-o",
           "app.hjb"});
  EXPECT_EQ(
      succeed({k_sorting_application, "--and-compile"}, from("app.hjb") + Strings{"ITEMS=1000000"}),
      "20\n");
}

TEST_F(BundledAlgorithms, OfABundleOfVersion2AreRenewedFromItAlone) {
  succeed({k_hipjit, "bundle", sample("version-2-algorithms.hjb"), "-o", "app.hjb"});
  EXPECT_EQ(succeed({k_sorting_application, "--and-compile"}, from("app.hjb")), "20\n");
}

TEST_F(BundledAlgorithms, OfABundleOfVersion1NeedItsRecordingButKeepItsOwnKernels) {
  write("app.hjb", read_file(sample("version-1-algorithms.hjb")));
  EXPECT_THAT(refusal({k_hipjit, "bundle", "app.hjb", "-o", "app.hjb"}),
              HasSubstr("Name its recording"));
  succeed({k_hipjit, "run", "--record", "app.hjr", "--", k_sorting_application}, k_on_cpu);
  EXPECT_EQ(follow_advice(from("app.hjb")), "hipjit bundle app.hjr app.hjb -o app.hjb");
  EXPECT_EQ(succeed({k_sorting_application, "--and-compile"}, from("app.hjb")), "20\n");
}

TEST_F(BundledAlgorithms, ThatFailedWhenRecordedFailAgainButStopNoBuild) {
  const Strings failing = {k_sorting_application};
  const Strings wrongly = {"COMPARATOR=a < undeclared"};
  run(Strings{k_hipjit, "run", "--record", "app.hjr", "--"} + failing, k_on_cpu + wrongly);
  succeed({k_hipjit, "bundle", "app.hjr", "--cpu-level", "2", "-o", "app.hjb"});
  EXPECT_THAT(refusal(failing, from("app.hjb") + wrongly), HasSubstr("undeclared"));
}

TEST_F(BundledAlgorithms, KeepAnyBytesOfAnOperator) {
  const Strings latin_1 = {"COMPARATOR=\xEF\xBB\xBF// \xE9t\xE9\r\na < b"};
  succeed({k_hipjit, "run", "--record", "app.hjr", "--", k_sorting_application},
          k_on_cpu + latin_1);
  succeed({k_hipjit, "bundle", "app.hjr", "--cpu-level", "2", "-o", "app.hjb"});
  EXPECT_EQ(succeed({k_sorting_application}, from("app.hjb") + latin_1), "10\n");
}

// Any release may change the kernels, so an application must keep the library that it was built
// for.
TEST(BundledAlgorithmsLibrary, HasTheWholeVersionInItsName) {
  const std::string version = split(succeed({k_hipjit, "--version"}), " \n").at(1);
  EXPECT_THAT(read_file(k_sorting_application),
              HasSubstr(format("libhipjit.so.{}", version) + '\0'));
}

}  // namespace
}  // namespace hipjit::test

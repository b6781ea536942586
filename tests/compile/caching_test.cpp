// The cache as compiles meet it: what is a hit, and what must never be.
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>
#include <thread>

#include "code_object/elf.hpp"
#include "compile/support.hpp"

namespace hipjit::test {
namespace {

class Caching : public WithToolchain, public testing::WithParamInterface<std::string> {
 protected:
  void SetUp() override {
    if (GetParam() != "sm_90") return WithToolchain::SetUp();
    if (error_from([] { toolchain_for(Platform::nvidia); }) != "no error")
      GTEST_SKIP() << "NVRTC is not installed";
  }

  Request including(const std::string& opening) const {
    Request request =
        storing("VALUE", opening, {"-I" + m_folder / "first", "-I" + m_folder / "second"});
    request.target = GetParam();
    return request;
  }

  // The code for VALUE, from a source that reads nothing.
  static std::string code_for(int value) {
    Request request = storing(std::to_string(value));
    request.target = GetParam();
    return compiled(request).code;
  }

  static void expect_miss_then_hit(const Request& request, int value) {
    for (const Origin origin : {Origin::engine, Origin::memory}) {
      const Compilation compilation = compile_request(request);
      ASSERT_THAT(*compilation.artifact, Compiles());
      EXPECT_EQ(compilation.origin, origin) << value;
      EXPECT_TRUE(instructions(compilation.artifact->code) == instructions(code_for(value)))
          << value;
    }
  }

  static std::string instructions(const std::string& code) {
    const ElfFile file(code);
    return std::string(file.contents_of(*file.find_symbol("k")));
  }

  ScratchFolder m_folder;
};

TEST_P(Caching, AHitHasTheLogAndNamesAndStartsNoProcess) {
  Request request =
      including("#warning mind this\n#define VALUE 1\ntemplate <class T> __global__ void t() {}");
  request.name_expressions = {"t<int>"};
  const Artifact first = compiled(request);
  ASSERT_THAT(first.log, HasSubstr("mind this"));
  EXPECT_TRUE(succeeds_in_child([&] {
    const ScopedVariable mark("HIPJIT_TEST_MARK", m_folder.path());
    const Compilation hit = compile_request(request);
    EXPECT_EQ(hit.origin, Origin::disk);
    EXPECT_TRUE(Artifact::fields(*hit.artifact) == Artifact::fields(first));
    EXPECT_THAT(processes_marked(m_folder.path()), IsEmpty());
  }));
}

// Past the second round the includes are precompiled, and must be tracked as closely.
TEST_P(Caching, AnEditWithTheSameSizeAndTimeIsAMiss) {
  const Request request = including("#include <value.h>");
  for (int value = 1; value <= 4; ++value) {
    const std::string path = m_folder.write("second/value.h", format("#define VALUE {}\n", value));
    const timespec times[] = {{1000, 0}, {1000, 0}};
    utimensat(AT_FDCWD, path.c_str(), times, 0);
    expect_miss_then_hit(request, value);
  }
}

TEST_P(Caching, AShadowingHeaderIsAMiss) {
  m_folder.write("second/sub/value.h", "#define VALUE 1\n");
  const Request request = including("#include <sub/value.h>");
  expect_miss_then_hit(request, 1);
  const std::string shadow = m_folder.write("first/sub/value.h", "#define VALUE 2\n");
  expect_miss_then_hit(request, 2);
  unlink(shadow.c_str());
  expect_miss_then_hit(request, 1);
  m_folder.write("first/sub/value.h", "#define VALUE 3\n");
  expect_miss_then_hit(request, 3);
}

TEST_P(Caching, AHeaderThatWasOnlyAskedAboutCounts) {
  const Request request =
      including("#if __has_include(<maybe.h>)\n#define VALUE 2\n#else\n#define VALUE 1\n#endif");
  expect_miss_then_hit(request, 1);
  m_folder.write("second/maybe.h", "\n");
  expect_miss_then_hit(request, 2);
}

TEST_P(Caching, OptionsFromAnywhereCount) {
  Request request = including("#ifndef VALUE\n#define VALUE 1\n#endif");
  expect_miss_then_hit(request, 1);
  request.options.emplace_back("-DVALUE=2");
  expect_miss_then_hit(request, 2);

  request = including("#include <path.h>");
  for (const int value : {3, 4}) {
    m_folder.write(format("{}/path.h", value), format("#define VALUE {}\n", value));
    const ScopedVariable path("CPATH", m_folder / std::to_string(value));
    expect_miss_then_hit(request, value);
  }
}

TEST_P(Caching, TheWorkingDirectoryCountsWhereItMatters) {
  Request request = including("#include <here.h>");
  request.options.emplace_back("-I.");
  const auto before = std::filesystem::current_path();
  for (const int value : {1, 2}) {
    m_folder.write(format("{}/here.h", value), format("#define VALUE {}\n", value));
    std::filesystem::current_path(m_folder / std::to_string(value));
    expect_miss_then_hit(request, value);
  }
  std::filesystem::current_path(before);
}

TEST_P(Caching, TheClockIsNeverCached) {
  m_folder.write("first/clock.h", "#define VALUE __TIME__[7]\n");
  for (const Request& request :
       {including("#define VALUE __DATE__[0]"), including("#include <clock.h>")}) {
    for (int round = 0; round < 3; ++round)
      EXPECT_EQ(compile_request(request).origin, Origin::engine);
  }
}

TEST_P(Caching, OffMeansOff) {
  const ScopedVariable folder("HIPJIT_CACHE_DIR", m_folder / "cache");
  const ScopedVariable off("HIPJIT_CACHE", "off");
  const Request request = including("#define VALUE 1");
  const Artifact first = compiled(request);
  const Compilation second = compile_request(request);
  EXPECT_EQ(second.origin, Origin::engine);
  EXPECT_TRUE(first.code == second.artifact->code) << "the output must be reproducible";
  EXPECT_FALSE(is_directory(m_folder / "cache"));
}

TEST_P(Caching, AHeaderThatKeepsChangingNeverLeavesAStaleEntry) {
  const Request request = including("#include <racing.h>");
  const auto write = [&](int value) {
    write_file_atomically(m_folder / "first/racing.h", format("#define VALUE {}\n", value));
  };
  m_folder.write("first/racing.h", "#define VALUE 0\n");
  for (int round = 1; round <= 3; ++round) {
    {
      const std::jthread editor([&](const std::stop_token& stop) {
        for (int value = 0; !stop.stop_requested(); value = (value + 1) % 4, usleep(500))
          write(value);
      });
      compiled(request);
    }
    write(round);
    EXPECT_TRUE(instructions(compiled(request).code) == instructions(code_for(round)));
  }
}

INSTANTIATE_TEST_SUITE_P(For, Caching, testing::Values("gfx90a", "sm_90"),
                         [](const auto& info) { return info.param; });

using Preambles = WithToolchain;

TEST_F(Preambles, MacrosThatTheIncludesUseStillApply) {
  const ScratchFolder folder;
  folder.write("scale.h", "#define GLUE(a, b) a##b\nconstexpr int k_scale = GLUE(SC, ALE);\n");
  for (const int scale : {2, 2, 2, 3, 3, 3, 2}) {
    for (const int other : {10, 20}) {
      const Artifact artifact = compiled(storing(
          "1",
          format("#include <scale.h>\nstatic_assert(k_scale + OTHER == {}, \"\");", scale + other),
          {"-I" + folder.path(), format("-DSCALE={}", scale), format("-DOTHER={}", other)}));
      EXPECT_THAT(artifact, Compiles());
    }
  }
}

TEST_F(Preambles, CodeAndLogsAreTheSameWithAndWithout) {
  Request request = annotated_request(HIPJIT_PROGRAMS "/lattice_boltzmann.hip");
  const ScratchFolder folder;
  folder.write("fluid.h",
               request.source + "\ntemplate <class T> __device__ T twice(T x) { return x + x; }\n");
  for (const char* expression : {"twice(2)", "twice(nullptr)"}) {
    const std::string opening = format("#include <fluid.h> // {}\n", expression);
    const Artifact first = compiled(storing(expression, opening, {"-I" + folder.path()}));
    for (int round = 0; round < 2; ++round) {
      const Artifact again = compiled(storing(expression, opening, {"-I" + folder.path()}));
      EXPECT_EQ(again.log, first.log);
      EXPECT_TRUE(again.code == first.code);
    }
  }
}

TEST_F(Preambles, TheIncludesAndTheSourceMayBothUseIndices) {
  const ScratchFolder folder;
  folder.write("lane.h", "__device__ inline int lane() { return threadIdx.x + blockDim.y; }\n");
  for (int round = 0; round < 3; ++round) {
    EXPECT_THAT(compiled(storing("lane() + threadIdx.x", "#include <lane.h>",
                                 {"-std=c++17", "-I" + folder.path()})),
                Compiles());
  }
}

TEST_F(Preambles, TheBytesDoNotDependOnTheNumberOfThreads) {
  const ScopedVariable off("HIPJIT_CACHE", "off");
  const Request request = annotated_request(HIPJIT_PROGRAMS "/spectral_element.hip");
  const auto code_with = [&](const char* jobs) {
    const ScopedVariable limit("HIPJIT_JOBS", jobs);
    return compiled(request).code;
  };
  const std::string alone = code_with("1");
  ASSERT_THAT(alone, Not(IsEmpty()));
  EXPECT_TRUE(code_with("3") == alone);
}

}  // namespace
}  // namespace hipjit::test

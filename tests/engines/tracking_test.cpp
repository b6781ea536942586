// A file is tracked for what it is, whatever it is called and however the compiler comes to read
// it.
#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>

#include "compile/support.hpp"

namespace hipjit::test {
namespace {

class Tracking : public WithToolchain, public testing::WithParamInterface<const char*> {
 protected:
  /// `write` gives a file the value that the request's kernel stores.
  static void expect_edits_are_seen(const Request& request, const std::function<void(int)>& write) {
    write(111);
    const Artifact before = compiled(request);
    ASSERT_THAT(before, Compiles());
    EXPECT_NE(compile_request(request).origin, Origin::engine) << "it should still be cached";
    write(222);
    const Artifact after = compiled(request);
    ASSERT_THAT(after, Compiles());
    EXPECT_FALSE(after.code == before.code);
  }

  ScratchFolder m_folder;
  ScopedVariable m_engine{"HIPJIT_ENGINE", GetParam()};
};

TEST_P(Tracking, HeadersWithMisleadingNames) {
  const std::string through_proc = format("/proc/{}/root{}", getpid(), m_folder.path());
  for (const auto& [folder, name] : {std::pair{m_folder.path(), "value.bc"},
                                     {m_folder.path(), "comgr-1234/value.h"},
                                     {through_proc, "value.h"}}) {
    SCOPED_TRACE(name);
    expect_edits_are_seen(
        storing("V", format("#include \"{}/{}\"", folder, name)),
        [&, name = name](int value) { m_folder.write(name, format("#define V {}\n", value)); });
  }
}

TEST_P(Tracking, AUsersBitcodeLibrary) {
  const Strings options = {"-Xclang", "-mlink-builtin-bitcode", "-Xclang", m_folder / "mine.bc",
                           "-w"};
  const auto write = [&](int value) {
    Request library =
        new_request(format("extern \"C\" __device__ int value() {{ return {}; }}", value));
    library.output = OutputKind::bitcode;
    m_folder.write("mine.bc", compiled(library).code);
  };
  Request request = storing("value()", "extern \"C\" __device__ int value();");
  request.output = OutputKind::bitcode;
  const Request link{.options = options,
                     .target = request.target,
                     .link_inputs = {{"caller", compiled(request).code}}};
  expect_edits_are_seen(link, write);

  request.output = OutputKind::code;
  request.options = options;
  expect_edits_are_seen(request, write);
}

TEST_P(Tracking, WhatTheAssemblerIncludes) {
  const Request request = storing("value()", format(R"(__device__ int value() {{
    int result;
    asm volatile(".include \"{}\"\nv_mov_b32 %0, C" : "=v"(result));
    return result;
  }})",
                                                    m_folder / "value.s"));
  expect_edits_are_seen(
      request, [&](int value) { m_folder.write("value.s", format(".set C, {}\n", value)); });
}

TEST_P(Tracking, APlugin) {
  // Any library will do, since a plugin need not register anything.
  const std::string library = read_file(loaded_library("libgcc_s").value());
  const Request request = storing("1", "", {"-fplugin=" + m_folder / "plugin.so"});
  for (const char* ending : {"", "edited"}) {
    write_file_atomically(m_folder / "plugin.so", library + ending);
    const Compilation compilation = compile_request(request);
    EXPECT_THAT(*compilation.artifact, Compiles());
    EXPECT_EQ(compilation.origin, Origin::engine);
    EXPECT_NE(compile_request(request).origin, Origin::engine);
  }
}

TEST_P(Tracking, TheFolderThatTheApplicationStartedInIsNoDependency) {
  EXPECT_TRUE(succeeds_in_child([&] {
    const ScopedVariable started_in("PWD", m_folder / "build");
    std::filesystem::create_directory(m_folder / "build");
    const Request request = storing("1");
    EXPECT_THAT(compiled(request), Compiles());
    std::filesystem::remove(m_folder / "build");
    EXPECT_NE(compile_request(request).origin, Origin::engine);
  }));
}

TEST_P(Tracking, ALookupThatFailed) {
  const Request request =
      storing("V", format("#if __has_include(\"{}\")\n#define V 2\n#else\n#define V 1\n#endif",
                          m_folder / "later.bc"));
  expect_edits_are_seen(request, [&](int value) {
    if (value == 222) m_folder.write("later.bc", "");
  });
}

TEST_P(Tracking, WhatTheKernelMakesUpIsNeverCached) {
  const Request request = storing("1", "#include \"/proc/sys/kernel/pid_max\"");
  for (int round = 0; round < 2; ++round) {
    const Compilation compilation = compile_request(request);
    EXPECT_THAT(*compilation.artifact, Compiles());
    EXPECT_EQ(compilation.origin, Origin::engine);
  }
}

TEST_P(Tracking, APipeIsRefusedAndNotWaitedFor) {
  ASSERT_EQ(mkfifo((m_folder / "pipe.h").c_str(), 0600), 0);
  EXPECT_THAT(compiled(storing("1", format("#include \"{}\"", m_folder / "pipe.h"))),
              FailsWith("pipe.h"));
}

INSTANTIATE_TEST_SUITE_P(Engines, Tracking, testing::Values("", "command"));

}  // namespace
}  // namespace hipjit::test

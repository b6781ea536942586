// hipjit compile, and the help of every command.
#include <filesystem>
#include <set>

#include "code_object/elf.hpp"
#include "code_object/offload_bundle.hpp"
#include "deploy/sandbox.hpp"

namespace hipjit::test {
namespace {

using testing::ElementsAre;

class Compile : public Sandbox {
 protected:
  static Strings compile(const Strings& words, const Strings& options = {}) {
    return Strings{k_hipjit, "compile"} + words + Strings{"--", "-Iinclude"} + options;
  }
};

TEST_F(Compile, WritesEachSourceForEachTarget) {
  write("sub/other.hip", "#include \"near.h\"\ntemplate <int n> __global__ void o() {}\n");
  write("sub/near.h", "");
  const json report = json::parse(succeed(compile(
      {"k.hip", "sub/other.hip", "--arch", "gfx90a:xnack-,gfx1030", "--arch", "cpu", "--name",
       "k.hip=fill<int>", "--name", "sub/other.hip=o<2>", "-o", "out", "--json"})));
  EXPECT_THAT(files_in("out"),
              ElementsAre("k.cpu.so", "k.gfx1030.hsaco", "k.gfx90a_xnack-.hsaco", "other.cpu.so",
                          "other.gfx1030.hsaco", "other.gfx90a_xnack-.hsaco"));
  EXPECT_EQ(report["compiles"][0]["lowered_names"], json({{"fill<int>", "_Z4fillIiEvPT_"}}));
  const std::string code = read_file("out/other.gfx1030.hsaco");
  EXPECT_NE(ElfFile(code).find_symbol("_Z1oILi2EEvv"), nullptr);
  EXPECT_THAT(code, HasSubstr("amdhsa--gfx1030"));
}

TEST_F(Compile, EmitsEachKind) {
  for (const char* name : {"k.hsaco", "k.bc", "k.s"})
    succeed(compile({"k.hip", "-a", "gfx90a", "-o", name}));
  EXPECT_TRUE(read_file("k.bc").starts_with("BC\xC0\xDE"));
  EXPECT_THAT(read_file("k.s"), HasSubstr("s_endpgm"));
  succeed(compile({"k.hip", "-a", "gfx1030,gfx90a", "--emit", "offload-bundle"}));
  const std::string bundle = read_file("k.hipfb");
  EXPECT_EQ(unbundle(bundle, "gfx90a:xnack-"), read_file("k.hsaco"));
  EXPECT_EQ(unbundle(bundle, "gfx908"), std::nullopt);
}

TEST_F(Compile, EmitsSourceThatNeedsNoHeader) {
  succeed(compile({"k.hip", "-a", "gfx90a", "-n", "fill<int>", "--symbol", "mine", "-o", "k.cpp"}));
  write("main.c", R"(#include <stdio.h>
    extern const unsigned char mine[];
    extern const size_t mine_size;
    extern const char* const mine_lowered_names[];
    int main(void) { fwrite(mine, 1, mine_size, stdout); fputs(mine_lowered_names[0], stderr); })");
  succeed({C_COMPILER, "-Wall", "-Werror", "main.c", "k.cpp", "-o", "main"});
  const Outcome outcome = run({"./main"});
  EXPECT_NE(ElfFile(unbundle(outcome.out, "gfx90a").value()).find_symbol(outcome.err), nullptr);
}

TEST_F(Compile, ReadsStandardInputAndWritesStandardOutput) {
  const Outcome outcome =
      run(compile({"-", "-a", "gfx90a", "-n", "fill<int>", "--emit", "assembly", "-o", "-"}), {},
          "\xEF\xBB\xBF" + replace_all(read_file("k.hip"), "\n", "\r\n"));
  EXPECT_THAT(outcome.out, HasSubstr("s_endpgm"));
  EXPECT_EQ(outcome.err, "fill<int>\t_Z4fillIiEvPT_\n");
}

TEST_F(Compile, EscapesTheDepfileAndWritesItOnAHitToo) {
  write("a $b #c/k.hip", read_file("k.hip"));
  for (int time = 0; time < 2; ++time) {
    succeed(compile({"a $b #c/k.hip", "-a", "gfx90a", "-o", "o ut.co", "--depfile", "k.d"}));
    EXPECT_THAT(read_file("k.d"),
                testing::StartsWith("o\\ ut.co: \\\n  " + m_folder + "/a\\ $$b\\ \\#c/k.hip"));
    EXPECT_THAT(read_file("k.d"), HasSubstr(m_folder + "/include/value.h"));
    std::filesystem::remove("k.d");
  }
}

TEST_F(Compile, WritesNothingUnlessAllCompile) {
  write("bad.hip", "__global__ void b() { undeclared; }\n");
  write("out/k.hsaco", "old");
  EXPECT_THAT(
      refusal(compile({"k.hip", "bad.hip", "-a", "gfx90a", "-o", "out", "--depfile", "out/d"})),
      HasSubstr("bad.hip:1:"));
  EXPECT_THAT(refusal(compile({"k.hip", "-a", "gfx90a", "-o", "out", "--depfile", "/proc/none/d"})),
              HasSubstr("cannot write '/proc/none/d'"));
  // The result is cached by now, so the limit meets only the output, as a full disk would.
  EXPECT_THAT(refusal(Strings{"/bin/sh", "-c", "ulimit -f 2; exec \"$@\"", "sh"} +
                      compile({"k.hip", "-a", "gfx90a", "-o", "out"})),
              HasSubstr("File too large"));
  EXPECT_THAT(files_in("out"), ElementsAre("k.hsaco"));
  EXPECT_EQ(read_file("out/k.hsaco"), "old");
  EXPECT_THAT(refusal(compile({"k.hip", "-a", "gfx90a", "-o", "/dev/full"})),
              HasSubstr("No space"));
}

TEST_F(Compile, NeverOverwritesAnInputOrALink) {
  write("sub/k.hip", read_file("k.hip"));
  for (const char* input : {"./k.hip", "include/value.h"})
    EXPECT_THAT(refusal(compile({"k.hip", "-a", "gfx90a", "-o", input})), HasSubstr("overwrite"));
  EXPECT_THAT(refusal(compile({"k.hip", "sub/k.hip", "-a", "gfx90a"})), HasSubstr("two outputs"));
  write("real.co", "");
  std::filesystem::create_symlink("real.co", "link.co");
  succeed(compile({"k.hip", "-a", "gfx90a", "-o", "link.co"}));
  EXPECT_TRUE(ElfFile::has_magic(read_file("real.co")));
}

TEST_F(Compile, RefusesEndlessAndHugeInputs) {
  write("huge.hip", "");
  std::filesystem::resize_file("huge.hip", std::uint64_t{1} << 40);
  for (const Strings& words :
       {Strings{"compile", "huge.hip", "-a", "gfx90a", "-o", "k.co"},
        Strings{"compile", "/dev/zero", "-a", "gfx90a", "-o", "k.co"},
        Strings{"bundle", "/dev/zero", "-o", "app.hjb"}, Strings{"inspect", "/dev/zero"}}) {
    EXPECT_THAT(refusal(Strings{k_hipjit} + words),
                HasSubstr(words[1] + "': it exceeds the limit of 256 MiB"));
  }
}

TEST_F(Compile, ExplainsEachMiss) {
  const auto explain = [&](const char* target, const Strings& options) {
    return run(compile({"k.hip", "-a", target, "--explain"}, options)).err;
  };
  write("early/other.h", "");
  const Strings options = {"-iquote", "early", "-DINDEX=1"};
  EXPECT_THAT(explain("gfx90a", {"-iquote", "early"}), HasSubstr("not been compiled"));
  EXPECT_THAT(explain("gfx90a", options), HasSubstr("the options differ: added -DINDEX=1"));
  EXPECT_EQ(explain("gfx90a", options), "k.hip for gfx90a: disk hit\n");
  write("include/value.h", "#define VALUE 4\n");
  EXPECT_THAT(explain("gfx90a", options), HasSubstr("include/value.h' has changed"));
  write("k.hip", replace_all(read_file("k.hip"), "<value.h>", "\"value.h\""));
  EXPECT_THAT(explain("gfx90a", options), testing::EndsWith("because the source differs\n"));
  write("early/value.h", "#define VALUE 5\n");
  EXPECT_THAT(explain("gfx90a", options), HasSubstr("early/value.h' is new"));
  EXPECT_THAT(explain("gfx1030", options), HasSubstr("the target differs: it was gfx90a"));

  const char* second = getenv("HIPJIT_TEST_HIP6_PATH");
  if (second == nullptr || !is_directory(second)) return;
  EXPECT_THAT(run(compile({"k.hip", "-a", "gfx1030", "--explain"}, options),
                  {std::string("HIP_PATH=") + second,
                   std::string("HIP_CLANG_PATH=") + getenv("HIPJIT_TEST_HIP6_CLANG_PATH")})
                  .err,
              HasSubstr("the toolchain differs"));
}

TEST_F(Compile, SpecialisesAlgorithms) {
  const Strings reduce = {k_hipjit, "compile", "--algorithm", "reduce",
                          "--type", "int32",   "-a",          "gfx90a"};
  succeed(reduce + Strings{"--op", "a ^ b", "--emit", "assembly", "-o", "out/"});
  Strings listings;
  for (const std::string& name : files_in("out")) listings.push_back(read_file("out/" + name));
  EXPECT_THAT(listings, testing::Contains(HasSubstr("v_xor")));
  EXPECT_THAT(refusal(reduce + Strings{"--op", "a ^^^ b", "-o", "bad.hjb"}), HasSubstr("^^^"));
  EXPECT_FALSE(is_file("bad.hjb"));
}

TEST(CompileHelp, EachCommandHasExamplesAndJson) {
  EXPECT_THAT(succeed({k_hipjit, "--version"}), testing::MatchesRegex("hipjit [0-9.]+\n"));
  int commands = 0;
  for (const std::string& line : split(succeed({k_hipjit, "--help"}), "\n")) {
    if (!line.starts_with("  ") || line.starts_with("   ")) continue;
    const std::string command = split(line, " ")[0];
    const std::string help = succeed({k_hipjit, command, "--help"});
    EXPECT_EQ(occurrences(help, "Examples:"), 1) << command;
    EXPECT_THAT(help.substr(help.find("Examples:")), HasSubstr("hipjit " + command));
    // That one reports nothing but its success.
    EXPECT_EQ(contains(help, "--json"), command != "build-worker") << command;
    ++commands;
  }
  EXPECT_GE(commands, 9);
}

/// The options that the text names, such as "--arch".
std::set<std::string> long_options_in(std::string_view text) {
  std::set<std::string> options;
  for (const std::string& word : split(text, " \n`|,")) {
    if (word.starts_with("--") && word.size() > 2 && std::islower(word[2]) != 0)
      options.insert(word);
  }
  return options;
}

TEST(CompileHelp, AgreesWithTheReferencePage) {
  const std::string page = read_file(k_tests_folder + "/../../docs/command-line.md") + "\n## ";
  size_t commands = 0;
  for (const std::string& line : split(succeed({k_hipjit, "--help"}), "\n")) {
    if (!line.starts_with("  ") || line.starts_with("   ")) continue;
    ++commands;
    const std::string command = split(line, " ")[0];
    const size_t start = page.find("\n## hipjit " + command + "\n");
    ASSERT_NE(start, std::string::npos) << "the page lacks " << command;
    std::string documented = "--help";
    for (const std::string& row :
         split(page.substr(start, page.find("\n## ", start + 1) - start), "\n")) {
      if (row.starts_with("| `")) documented += " " + row.substr(0, row.find("` |"));
    }
    std::string offered;
    for (const std::string& row : split(succeed({k_hipjit, command, "--help"}), "\n")) {
      // The column of options, and not their descriptions or the examples.
      const size_t option = row.find("--");
      if (option == 6) offered += " " + split(row.substr(option), " ")[0];
    }
    EXPECT_EQ(long_options_in(documented), long_options_in(offered)) << command;
  }
  EXPECT_EQ(occurrences(page, "\n## hipjit "), commands);
}

}  // namespace
}  // namespace hipjit::test

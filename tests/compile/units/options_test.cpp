#include "compile/options.hpp"

#include <gtest/gtest.h>

#include "support/error.hpp"

namespace hipjit {
namespace {

/// Options are separated by spaces; a '^' is a space within one.
Strings words(std::string_view line) {
  Strings options = split(line, " ");
  for (std::string& option : options) option = replace_all(option, "^", " ");
  return options;
}

/// All that was parsed, in Clang's spelling. A '!' stands for each warning.
std::string parsed(std::string_view line, Dialect dialect) {
  const Options options = parse_options(words(line), dialect);
  Strings parts = options.flags;
  for (const Macro& macro : options.macros) parts.push_back(macro.as_option());
  for (const auto& [flag, path] : options.search_path) parts.push_back(flag + path);
  for (const std::string& file : options.forced_includes) parts.push_back("-include" + file);
  if (options.default_device) parts.emplace_back("device");
  if (!options.builtin_header) parts.emplace_back("bare");
  if (options.max_registers > 0) parts.push_back(format("registers{}", options.max_registers));
  parts.insert(parts.end(), std::ranges::count(options.warnings, '\n'), "!");
  return join(parts, " ");
}

TEST(Options, AreTranslatedForEachCompiler) {
  const std::string_view rows[][3] = {
      // As given, for Clang, and for NVRTC if that differs.
      {"-DA -D B=1 -D^C=2 --define-macro=D -UE --undefine-macro F", "-DA -DB=1 -DC=2 -DD -UE -UF"},
      {"-Ia -I b --include-path=c -isystem d -iquotee", "-Ia -Ib -Ic -isystemd -iquotee"},
      {"--pre-include=a -include b", "-includea -includeb"},
      {"--std c++17 -hip-pch", "-std=c++17"},
      {"-std=gnu++20", "-std=gnu++20", "-std=c++20"},
      {"-default-device --maxrregcount=32 --hiprtc-no-builtin-header", "device bare registers32"},
      {"--fmad=false", "-ffp-contract=off", "--fmad=false"},
      {"-ffp-contract=off -ffast-math", "-ffp-contract=off -ffast-math",
       "--fmad=false --use_fast_math"},
      {"-G", "-g -O0", "-G"},
      {"-O3 -munsafe-fp-atomics -Wall", "-O3 -munsafe-fp-atomics -Wall", "!"},
      {"-mllvm -DA", "-mllvm -DA", "!"},
      {"--restrict -Xptxas -v", "! !", "--restrict -Xptxas=-v"},
  };
  for (const auto& [given, for_clang, for_nvrtc] : rows) {
    EXPECT_EQ(parsed(given, Dialect::clang), for_clang);
    EXPECT_EQ(parsed(given, Dialect::nvrtc), for_nvrtc.empty() ? for_clang : for_nvrtc);
  }
}

TEST(Options, SwitchesOverrideFastMathInAnyOrder) {
  const std::string flush = "-fgpu-flush-denormals-to-zero";
  const std::string inexact = "-fno-hip-fp32-correctly-rounded-divide-sqrt -fapprox-func";
  const std::string exact = "-fhip-fp32-correctly-rounded-divide-sqrt";
  const std::pair<std::string_view, std::string> rows[] = {
      {"--use_fast_math", format("{} {} -ffp-contract=fast", flush, inexact)},
      {"--fmad=false --use_fast_math", format("-ffp-contract=off {} {}", flush, inexact)},
      {"--prec-div=true -use_fast_math", format("{} {} -ffp-contract=fast", exact, flush)},
      {"--prec-sqrt=true --prec-div=false", exact},
  };
  for (const auto& [given, expected] : rows) EXPECT_EQ(parsed(given, Dialect::clang), expected);
}

TEST(Options, ThatLackTheirValueAreRefused) {
  for (const char* line : {"-D", "-I", "-mllvm", "--maxrregcount=many"})
    EXPECT_THROW(parsed(line, Dialect::clang), Error) << line;
}

TEST(Options, ThatMayNameARelativePathAreNoticed) {
  for (const char* line :
       {"-I.", "-I a", "-include a.h", "-Wp,-I.", "-Xclang -Ia", "-imacros a",
        "-Xpreprocessor -I -Xpreprocessor a", "--sysroot=a", "-fprofile-use=a.data"})
    EXPECT_TRUE(names_relative_path(words(line))) << line;
  for (const char* line : {"-I/a", "-isystem /a", "-include /a.h", "-Wp,-I/a", "-D A=b.c", "-O3",
                           "-std=c++17", "-mllvm -amdgpu-early-inline-all=true", "--std c++17",
                           "--offload-arch gfx90a", "--maxrregcount 32"})
    EXPECT_FALSE(names_relative_path(words(line))) << line;
}

TEST(Options, GiveUpTheirTargets) {
  Strings options = words("-arch=sm_90 -O3 --offload-arch gfx90a -Xclang -arch=x -arch sm_90");
  EXPECT_EQ(extract_targets(options), words("sm_90 gfx90a"));
  EXPECT_EQ(options, words("-O3 -Xclang -arch=x"));
}

TEST(Macros, BecomeOneDirective) {
  const std::string_view rows[][2] = {{"-DA", "#define A 1"},
                                      {"-DA=", "#define A"},
                                      {"-DF(x)=x==1", "#define F(x) x==1"},
                                      {"-DA=1\n#error", "#define A 1"},
                                      {"-UA", "#undef A"}};
  for (const auto& [option, directive] : rows)
    EXPECT_EQ(trim(parse_options(words(option), Dialect::clang).macros.at(0).as_directive()),
              directive);
}

}  // namespace
}  // namespace hipjit

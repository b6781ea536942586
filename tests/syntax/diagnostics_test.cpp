#include "syntax/diagnostics.hpp"

#include <gtest/gtest.h>

#include "support/format.hpp"

namespace hipjit {
namespace {

using Row = std::pair<std::string_view, std::string_view>;

/// SEVERITY|FILE|LINE|COLUMN|MESSAGE|AT_CARET for each, with its notes in braces.
std::string describe(const Diagnostics& diagnostics) {
  std::string description;
  for (const Diagnostic& each : diagnostics) {
    description +=
        format("{}|{}|{}|{}|{}|{}{{{}}}", "nrwef"[static_cast<int>(each.severity)], each.file,
               each.line, each.column, each.message, each.at_caret, describe(each.notes));
  }
  return description;
}

TEST(Diagnostics, ReadsClang) {
  const Row rows[] = {
      {"In file included from k:1:\na b.h:2:5: error: redefinition of 'x'\nint x;\n    ^\n"
       "a b.h:1:3: note: previous\n1 error generated.\n",
       "e|a b.h|2|5|redefinition of 'x'|x;{n|a b.h|1|3|previous|{}}"},
      {"k:1:3: warning: w [-Wx]\n    1 | f(\"k:1:1: error: no\",\n      | ~~^~\n"
       "    2 | \": error: no\");\n",
       "w|k|1|3|w [-Wx]|\"k:1:1: error: no\",{}"},
      {"k:1:1: warning: w\nputs(\"a: error: no\");\n^\n", "w|k|1|1|w|puts(\"a: error: no\");{}"},
      {"k:1:10: fatal error: 'a' file not found\n", "f|k|1|10|'a' file not found|{}"},
      {"ld.lld: error: undefined symbol: f\n>>> referenced by input 1\n",
       "e|ld.lld|0|0|undefined symbol: f|{}"},
      {"error: a: warning: b", "e||0|0|a: warning: b|{}"},
      {"no error: here\n \"clang\" \"-cc1\"\n", ""},
  };
  for (const auto& [log, expected] : rows) EXPECT_EQ(describe(parse_clang_log(log)), expected);
}

TEST(Diagnostics, ReadsNvrtc) {
  const Row rows[] = {
      {"k(3): error: no operator \"+\"\n            operand types are: A + B\n  a + b;\n    ^\n"
       "          detected during instantiation of \"f\" at line 7 of g.h\n\n",
       "e|k|3|0|no operator \"+\"|+ b;{n||0|0|operand types are: A + B|{}"
       "n|g.h|7|0|detected during instantiation of \"f\" at line 7 of g.h|{}}"},
      {"k:1: error: \"x\" again (declared at line 2 of p.h)\n",
       "e|k|1|0|\"x\" again (declared at line 2 of p.h)|"
       "{n|p.h|2|0|\"x\" again (declared at line 2 of p.h)|{}}"},
      {"k(2): warning #177-D: unused\n", "w|k|2|0|unused|{}"},
      {"k(1): catastrophic error: cannot open\n", "f|k|1|0|cannot open|{}"},
      {"ptxas fatal   : Unresolved 'f'\n", "f|ptxas|0|0|Unresolved 'f'|{}"},
      {"ptxas application ptx input, line 9; error   : Bad\n",
       "e|ptxas application ptx input, line 9|0|0|Bad|{}"},
      {"1 error detected in the compilation of \"k\".\n", ""},
  };
  for (const auto& [log, expected] : rows) EXPECT_EQ(describe(parse_nvrtc_log(log)), expected);
}

TEST(Diagnostics, FindsTheFirstErrorAndItsName) {
  const Diagnostics diagnostics =
      parse_clang_log("k:1:1: warning: 'a'\nk:2:1: error: no 'b' 'c'\n");
  ASSERT_NE(first_error(diagnostics), nullptr);
  EXPECT_EQ(first_error(diagnostics)->first_quoted(), "b");
  EXPECT_EQ(first_error({}), nullptr);
}

}  // namespace
}  // namespace hipjit

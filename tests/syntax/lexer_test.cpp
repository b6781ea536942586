#include "syntax/lexer.hpp"

#include <gtest/gtest.h>

#include <random>

namespace hipjit {
namespace {

/// Each token as a letter for its kind and its spelling in brackets; a '!' marks an open one.
std::string describe(std::string_view text) {
  std::string description;
  for (Lexer lexer(text); const Token token = lexer.next_with_comments();) {
    description += "eincsrp/#"[static_cast<int>(token.kind)];
    description += "[" + token.spelling() + (token.is_closed ? "]" : "]!");
  }
  return description;
}

TEST(Lexer, CutsTextAsACompilerDoes) {
  const std::pair<std::string_view, std::string_view> rows[] = {
      {"", ""},
      {"\xEF\xBB\xBF#a", "#[#a]"},
      {"a1 _b $c \xC3\xA9", "i[a1]i[_b]i[$c]i[\xC3\xA9]"},
      {"1'000u 1e-3f .5 0x1p+2 1+2", "n[1'000u]n[1e-3f]n[.5]n[0x1p+2]n[1]p[+]n[2]"},
      {R"('\'' L'a' '"')", R"(c['\'']c[L'a']c['"'])"},
      {R"("a\"//" u8"b" x"c")", R"(s["a\"//"]s[u8"b"]i[x]s["c"])"},
      {"R\"x(a)\"\n#b)x\" R", "r[R\"x(a)\"\n#b)x\"]i[R]"},
      {"\"open\nx", "s[\"open]!i[x]"},
      {"R\"(open", "r[R\"(open]!"},
      {"a/*/ b */c // d\ne /* f", "i[a]/[/*/ b */]i[c]/[// d]i[e]/[/* f]!"},
      {"// a \\\nb\nc", "/[// a b]i[c]"},
      {"ab\\\ncd e\\ \r\nf", "i[abcd]i[ef]"},
      {"a::b->c<<=d...", "i[a]p[::]i[b]p[->]i[c]p[<<=]i[d]p[...]"},
      {"a<b<c>>d", "i[a]p[<]i[b]p[<]i[c]p[>]p[>]i[d]"},
      {"a<::b> <:%>", "i[a]p[<]p[::]i[b]p[>]p[<:]p[%>]"},
      {"a # b\n /* c */ # d \\\n e\r\nf", "i[a]p[#]i[b]/[/* c */]#[# d  e]i[f]"},
      {"%:define a /*\n*/ b\nc", "#[%:define a /*\n*/ b]i[c]"},
      {"#include <a/*b>\nc", "#[#include <a/*b>]i[c]"},
      {"#error don't\nc", "#[#error don't]i[c]"},
  };
  for (const auto& [text, expected] : rows) EXPECT_EQ(describe(text), expected) << text;
}

TEST(Lexer, SplitsDirectives) {
  const std::string_view rows[][3] = {
      {"#define a(x) #x", "define", "a(x) #x"},
      {"# /* c */ inc\\\nlude<a>", "include", "<a>"},
      {"%:endif", "endif", ""},
      {"#", "", ""},
  };
  for (const auto& [text, name, rest] : rows) {
    const Directive directive = parse_directive(Lexer(text).next());
    EXPECT_EQ(directive.name, name) << text;
    EXPECT_EQ(directive.rest, rest) << text;
  }
}

TEST(Lexer, FindsIdentifiersOnlyInCode) {
  for (const char* text : {"a", "b(a)", "#if a", "#define b a", "\\\na"})
    EXPECT_TRUE(uses_identifier(text, "a")) << text;
  for (const char* text : {"ab", "// a", "\"a\"", "1a", "#if b /* a */", "a\\\nb"})
    EXPECT_FALSE(uses_identifier(text, "a")) << text;
}

TEST(Lexer, AlwaysMovesForward) {
  constexpr std::string_view k_awkward = "\\\n\r\"'/*#%:<>R(u8.e+ ";
  std::mt19937 random(1);
  for (int round = 0; round < 2000; ++round) {
    std::string text(random() % 24, ' ');
    for (char& c : text) c = k_awkward[random() % k_awkward.size()];
    const char* done = text.data();
    for (Lexer lexer(text); const Token token = lexer.next_with_comments();) {
      ASSERT_TRUE(token.text.data() >= done && !token.text.empty()) << text;
      done = token.text.data() + token.text.size();
    }
  }
}

}  // namespace
}  // namespace hipjit

#include "engines/clang/prelude/leading_includes.hpp"

#include <map>
#include <utility>

#include "support/text.hpp"
#include "syntax/lexer.hpp"

namespace hipjit {
namespace {

// These differ between the precompiled part and a whole source.
constexpr std::string_view k_positional_macros[] = {"__COUNTER__", "__BASE_FILE__"};

// Pragmas that can act beyond the next statement. Clang ignores those that it does not know, but
// keeps adding its own, so of "#pragma clang" only k_passing_clang_pragmas are trusted.
const Strings k_lasting_pragmas = split(
    "clang push_macro pop_macro pack align options ms_struct weak redefine_extname unused STDC "
    "OPENCL float_control fenv_access fp_contract include_alias visibility poison section",
    " ");

// The state of diagnostics is stored, and a lost "push" is reported by its "pop".
const Strings k_passing_clang_pragmas = split("loop diagnostic system_header", " ");

/// Follows the pragmas of one file.
class PragmaBalance {
 public:
  /// `text` follows "#pragma".
  void add(std::string_view text, bool starts_block) {
    Strings words = split(text, " \t\r\n\\(),\"");
    if (!words.empty() && words[0] == "GCC") words.erase(words.begin());
    if (words.empty() || !has(k_lasting_pragmas, words[0])) return;
    if (words[0] == "clang" && words.size() > 1) words.erase(words.begin());
    const std::string& name = words[0];
    const bool sets_floating_point = name == "fp" || name == "STDC" || name == "float_control";
    if (has(k_passing_clang_pragmas, name) || (sets_floating_point && starts_block)) return;

    const auto says = [&](const char* word) { return has(words, word); };
    if (name.ends_with("_macro")) {
      m_depths[words.back()] += name == "push_macro" ? 1 : -1;
    } else if (says("push") || says("begin")) {
      ++m_depths[name];
    } else if (says("pop") || says("end")) {
      --m_depths[name];
    } else if (m_depths[name] == 0) {
      m_has_lasting_effect = true;
    }
  }

  bool is_balanced() const {
    return !m_has_lasting_effect &&
           std::ranges::all_of(m_depths, [](const auto& depth) { return depth.second == 0; });
  }

 private:
  std::map<std::string, int> m_depths;
  bool m_has_lasting_effect = false;
};

void add_pragmas(Lexer lexer, PragmaBalance& balance) {
  bool follows_brace = false;
  while (const Token token = lexer.next()) {
    const bool starts_block = std::exchange(follows_brace, token == "{");
    if (token.kind == TokenKind::directive) {
      const Directive directive = parse_directive(token);
      if (directive.name == "pragma") balance.add(directive.rest, starts_block);
      if (directive.name == "define") add_pragmas(Lexer::within_line(directive.rest), balance);
    } else if (token == "_Pragma" && lexer.next() == "(") {
      const Token operand = lexer.next();
      if (operand.kind == TokenKind::string) balance.add(operand.text, starts_block);
    }
  }
}

}  // namespace

std::size_t leading_includes_length(std::string_view source) {
  std::size_t length = 0;
  bool is_worthwhile = false;
  Lexer lexer(source);
  for (Token token = lexer.next(); token.kind == TokenKind::directive; token = lexer.next()) {
    const Directive directive = parse_directive(token);
    if (directive.name == "include") {
      length = token.text.data() + token.text.size() - source.data();
      is_worthwhile = is_worthwhile || directive.rest.find("hip/") != 1;
    } else if (directive.name != "define" && directive.name != "undef") {
      break;
    }
  }
  // The rest of the source is numbered by counting line feeds.
  const bool has_bare_returns = contains(replace_all(source.substr(0, length), "\r\n", ""), "\r");
  return is_worthwhile && !has_bare_returns ? length : 0;
}

bool survives_precompiling(std::string_view text) {
  for (const std::string_view name : k_positional_macros) {
    if (contains(text, name) && uses_identifier(text, name)) return false;
  }
  PragmaBalance balance;
  if (contains(text, "ragma")) add_pragmas(Lexer(text), balance);
  return balance.is_balanced();
}

}  // namespace hipjit

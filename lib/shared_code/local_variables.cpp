#include "shared_code/local_variables.hpp"

#include "shared_code/declarations.hpp"

namespace hipjit {
namespace {

using Tokens = std::span<const Token>;

bool is_name_at(Tokens tokens, std::size_t at) {
  return at < tokens.size() && tokens[at].kind == TokenKind::identifier &&
         !is_keyword(tokens[at].text);
}

bool is_at(Tokens tokens, std::size_t at, std::string_view text) {
  return at < tokens.size() && tokens[at] == text;
}

/// Where a name such as `a::b<c>::d` ends, or `at` if none starts there.
std::size_t end_of_type(Tokens tokens, std::size_t at) {
  std::size_t end = at + (is_at(tokens, at, "typename") ? 1 : 0);
  do {
    if (is_at(tokens, end, "::")) ++end;
    if (!is_name_at(tokens, end++)) return at;
    for (int depth = 0; depth > 0 || is_at(tokens, end, "<"); ++end) {
      if (end == tokens.size() || is_any_of(tokens[end], {";", "{", "}"})) return at;
      if (tokens[end] == "<") ++depth;
      if (tokens[end] == ">") --depth;
    }
  } while (is_at(tokens, end, "::"));
  return end;
}

void add_statement(Tokens tokens, std::size_t first, std::set<std::size_t>& ends) {
  std::size_t at = end_of_type(tokens, first);
  const bool is_integer = at > first && tokens[at - 1].text.ends_with("_t");
  if (at == first || is_integer) return;
  while (is_name_at(tokens, at)) {
    for (++at; is_at(tokens, at, "[");) at = closing_bracket(tokens, at) + 1;
    if (is_at(tokens, at, ",") || is_at(tokens, at, ";")) ends.insert(at);
    // A comma after `=` may lie among template arguments, so only brackets are skipped.
    if (is_at(tokens, at, "(") || is_at(tokens, at, "{")) at = closing_bracket(tokens, at) + 1;
    if (!is_at(tokens, at++, ",")) return;
  }
}

/// Whether the braces after `head` hold statements, and not members.
bool opens_statements(Tokens head) {
  bool has_class_key = false;
  for (std::size_t i = 0; i < head.size(); ++i) {
    has_class_key |= is_any_of(head[i], {"struct", "class", "union", "enum", "namespace"});
    if (head[i] != "(") continue;
    if (i == 0 || !is_any_of(head[i - 1], {"alignas", "decltype", "__attribute__", "__align__"}))
      has_class_key = false;
    i = closing_bracket(head, i);
  }
  return !has_class_key;
}

}  // namespace

std::set<std::size_t> ends_of_uninitialised_locals(Tokens tokens) {
  std::set<std::size_t> ends;
  std::vector<bool> holds_statements;
  for (std::size_t first = 0, i = 0; i < tokens.size(); ++i) {
    if (i == first && !holds_statements.empty() && holds_statements.back())
      add_statement(tokens, i, ends);
    if (tokens[i] == "{")
      holds_statements.push_back(opens_statements(tokens.first(i).subspan(first)));
    if (tokens[i] == "}" && !holds_statements.empty()) holds_statements.pop_back();
    if (is_any_of(tokens[i], {";", "{", "}"}) || tokens[i].kind == TokenKind::directive)
      first = i + 1;
  }
  return ends;
}

}  // namespace hipjit

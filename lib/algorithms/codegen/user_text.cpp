#include "algorithms/codegen/user_text.hpp"

#include <algorithm>
#include <span>

#include "support/error.hpp"
#include "support/text.hpp"

namespace hipjit {
namespace {

using Tokens = std::span<const std::string_view>;

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_word_character(char c) {
  return is_digit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}
bool is_any_of(std::string_view token, std::initializer_list<std::string_view> choices) {
  return std::ranges::find(choices, token) != choices.end();
}

bool is_built_in_type(std::string_view word) {
  return is_any_of(word,
                   {"auto", "decltype", "void", "bool", "char", "short", "int", "long", "signed",
                    "unsigned", "float", "double", "__int128", "wchar_t", "char16_t", "char32_t"});
}

[[noreturn]] void refuse(std::string_view code, std::size_t at, std::string_view why) {
  const std::string_view before = code.substr(0, at);
  const std::size_t line = std::ranges::count(before, '\n') + 1;
  const std::size_t column = at - (before.rfind('\n') + 1) + 1;
  fail(ErrorKind::compilation, "operator:{}:{}: error: {}\n{}", line, column, why,
       excerpt(code, line, column));
}

/// The length of the quoted literal at the start of `rest`, or 0 if it does not close on its line.
std::size_t literal_length(std::string_view rest) {
  for (std::size_t i = 1; i < rest.size() && rest[i] != '\n' && rest[i] != '\r'; ++i) {
    if (rest[i] == rest[0]) return i + 1;
    if (rest[i] == '\\') ++i;
  }
  return 0;
}

/// A number takes in its digit separators, which would otherwise look like quotes.
std::size_t word_length(std::string_view rest) {
  const bool is_number = is_digit(rest[0]);
  std::size_t i = 0;
  for (; i < rest.size(); ++i) {
    if (is_word_character(rest[i])) continue;
    const bool separates = rest[i] == '\'' && i + 1 < rest.size() && is_word_character(rest[i + 1]);
    const bool signs =
        (rest[i] == '+' || rest[i] == '-') && contains("eEpP", rest.substr(i - 1, 1));
    const bool continues = separates || signs || rest[i] == '.';
    if (!is_number || !continues) break;
  }
  return i;
}

void refuse_splices(std::string_view code) {
  if (const std::size_t zero = code.find('\0'); zero != std::string_view::npos)
    refuse(code, zero, "a zero byte is not allowed");
  for (std::size_t at = code.find('\\'); at != std::string_view::npos;
       at = code.find('\\', at + 1)) {
    const std::size_t next = code.find_first_not_of(" \t\f\v", at + 1);
    if (next == std::string_view::npos || code[next] == '\n' || code[next] == '\r')
      refuse(code, at, "a backslash may not end a line");
  }
}

/// Words, literals, "::", "->" and single characters, without comments and `#pragma unroll`.
std::vector<std::string_view> tokenize(std::string_view code) {
  refuse_splices(code);
  std::vector<std::string_view> tokens;
  for (std::size_t at = 0; at < code.size();) {
    const std::string_view rest = code.substr(at);
    const std::string_view line = rest.substr(0, rest.find_first_of("\r\n"));
    std::size_t length = 1;
    bool is_token = false;
    if (rest.starts_with("//")) {
      if (line.size() + 1 < rest.size() && rest[line.size()] == '\r' &&
          rest[line.size() + 1] != '\n')
        refuse(code, at, "a comment must end with a line feed");
      length = line.size();
    } else if (rest.starts_with("/*")) {
      const std::size_t end = rest.find("*/", 2);
      if (end == std::string_view::npos) refuse(code, at, "this comment is never closed");
      length = end + 2;
    } else if (line.starts_with("#pragma unroll") &&
               line.find_first_not_of(" 0123456789", 14) == std::string_view::npos) {
      length = line.size();
    } else if (!contains(" \t\r\n\f\v", rest.substr(0, 1))) {
      is_token = true;
      if (rest[0] == '"' || rest[0] == '\'') {
        length = literal_length(rest);
        if (length == 0) refuse(code, at, "this quote is never closed");
      } else if (is_word_character(rest[0])) {
        length = word_length(rest);
        if (rest[length - 1] == 'R' && rest.substr(length).starts_with('"'))
          refuse(code, at, "raw strings are not allowed");
        const std::string_view word = rest.substr(0, length);
        if (word == "_Pragma" || word.starts_with("HIPJIT_USER"))
          refuse(code, at, "pragmas are not allowed");
      } else if (rest[0] == '#' || rest.starts_with("%:")) {
        refuse(code, at, "preprocessor directives are not allowed");
      } else if (rest.starts_with("::") || rest.starts_with("->") || rest.starts_with("<<")) {
        length = 2;
      } else if (is_any_of(rest.substr(0, 2), {"<%", "%>", ":>", "??"}) ||
                 (rest.starts_with("<:") && !rest.starts_with("<::"))) {
        refuse(code, at, "digraphs and trigraphs are not allowed");
      } else if (rest[0] == '$' || rest[0] == '\\' || static_cast<unsigned char>(rest[0]) > 127) {
        refuse(code, at, "this character is allowed only in comments and quotes");
      }
    }
    if (is_token) tokens.push_back(rest.substr(0, length));
    at += length;
  }
  return tokens;
}

/// Splits at the `separator`s outside all brackets, angle brackets included.
std::vector<Tokens> split_outside_brackets(Tokens tokens, std::string_view separator) {
  std::vector<Tokens> pieces;
  std::size_t start = 0;
  int depth = 0;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (depth == 0 && tokens[i] == separator) {
      pieces.push_back(tokens.subspan(start, i - start));
      start = i + 1;
    }
    if (is_any_of(tokens[i], {"(", "[", "{", "<"})) ++depth;
    if (is_any_of(tokens[i], {")", "]", "}", ">"})) --depth;
  }
  pieces.push_back(tokens.subspan(start));
  return pieces;
}

/// Matches a declaration's tokens against the type that it declares.
void match(Tokens tokens, const Type* type, std::vector<Alias>& aliases) {
  while (!tokens.empty() && is_any_of(tokens[0], {"const", "typename", "struct", "::"}))
    tokens = tokens.subspan(1);
  if (!type || tokens.empty() || !is_identifier(tokens[0])) return;

  std::string name(tokens[0]);
  for (tokens = tokens.subspan(1); tokens.size() > 1 && tokens[0] == "::";
       tokens = tokens.subspan(2))
    name += format("::{}", tokens[1]);
  for (auto token = tokens.rbegin(); token != tokens.rend() && *token != ">"; ++token) {
    if (*token == "*" && type->element) type = type->element;
  }
  if (tokens.empty() || tokens[0] != "<") {
    if (!name.starts_with("std::") && !name.starts_with("hipjit::"))
      aliases.push_back({name, type});
    return;
  }
  const auto close = std::find(tokens.rbegin(), tokens.rend(), ">");
  if (close == tokens.rend()) return;
  const auto arguments = split_outside_brackets(Tokens(tokens.begin() + 1, close.base() - 1), ",");
  if (type->kind == TypeKind::tuple && arguments.size() == type->fields.size()) {
    for (std::size_t i = 0; i < arguments.size(); ++i)
      match(arguments[i], type->fields[i].type, aliases);
  } else if (type->kind == TypeKind::array || type->kind == TypeKind::complex) {
    match(arguments[0], type->element, aliases);
  }
}

}  // namespace

bool is_identifier(std::string_view name) {
  // Other keywords are errors wherever they stand, but `int long;` only declares nothing.
  return !name.empty() && !is_digit(name[0]) && std::ranges::all_of(name, is_word_character) &&
         !is_built_in_type(name) &&
         !is_any_of(name,
                    {"const", "volatile", "static", "mutable", "typedef", "inline", "friend",
                     "constexpr", "extern", "register", "thread_local", "virtual", "explicit"});
}

void check_identifier(std::string_view name, std::string_view what) {
  if (!is_identifier(name))
    fail(ErrorKind::invalid_argument, "{} cannot be the name of {}", c_string_literal(name), what);
}

void check_self_contained(std::string_view code) {
  constexpr std::string_view openers = "([{";
  constexpr std::string_view closers = ")]}";
  std::vector<const char*> open;
  for (const std::string_view token : tokenize(code)) {
    if (contains(openers, token)) open.push_back(token.data());
    if (!contains(closers, token)) continue;
    if (open.empty() || openers.find(*open.back()) != closers.find(token))
      refuse(code, token.data() - code.data(), format("this '{}' closes nothing", token));
    open.pop_back();
  }
  if (!open.empty())
    refuse(code, open.back() - code.data(), format("this '{}' is never closed", *open.back()));
}

bool is_statements(std::string_view code) {
  const auto tokens = tokenize(code);
  if (tokens.empty()) refuse(code, 0, "the operator is empty");
  if (is_any_of(tokens[0], {"return", "if", "for", "while", "do", "switch"})) return true;
  int depth = 0;
  for (std::size_t i = 0; i + 1 < tokens.size(); ++i) {
    if (tokens[i] == ";" && (depth == 0 || tokens[0] == "{")) return true;
    depth += static_cast<int>(tokens[i] == "{") - static_cast<int>(tokens[i] == "}");
  }
  return false;
}

std::vector<Alias> aliases_in_signature(std::string_view lambda,
                                        const std::vector<const Type*>& parameters,
                                        const Type* result) {
  const auto tokens = tokenize(lambda);
  const Tokens head(tokens.begin(), std::ranges::find(tokens, "{"));
  const auto halves = split_outside_brackets(head, "->");
  std::vector<Alias> aliases;
  const auto close = std::find(halves[0].rbegin(), halves[0].rend(), ")");
  if (close == halves[0].rend()) return aliases;
  const auto declarations =
      split_outside_brackets(Tokens(halves[0].begin() + 1, close.base() - 1), ",");
  for (std::size_t i = 0; i < std::min(declarations.size(), parameters.size()); ++i)
    match(declarations[i], parameters[i], aliases);
  if (halves.size() == 2) match(halves[1], result, aliases);
  return aliases;
}

std::string excerpt(std::string_view code, std::size_t line, std::size_t column) {
  for (; line > 1 && contains(code, "\n"); --line) code.remove_prefix(code.find('\n') + 1);
  code = code.substr(0, code.find_first_of("\r\n"));
  constexpr std::size_t k_width = 120;
  const std::size_t skipped = column > k_width ? std::min(column - k_width / 2, code.size()) : 0;
  std::string result = "  " + replace_all(code.substr(skipped, k_width), "\t", " ");
  if (column > 0) result += "\n" + std::string(std::min(column - skipped, k_width) + 1, ' ') + "^";
  return result;
}

}  // namespace hipjit

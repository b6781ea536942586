// The one C++ lexer, for all code that must look at users' text without compiling it.
//
// It cuts text as a compiler's first phases do: it knows comments, every kind of literal, digraphs,
// directives, and backslashes that join lines. It expands no macro and evaluates no #if. Any bytes
// are accepted, in linear time. Tokens view the text, which must outlive them.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace hipjit {

enum class TokenKind : std::uint8_t {
  end,
  identifier,  ///< Keywords too. It may hold '$' and bytes beyond ASCII.
  number,      ///< With its separators, exponent and suffix.
  character,   ///< With its prefix and quotes, as are the two kinds of string.
  string,
  raw_string,
  punctuation,  ///< The longest that matches, except that ">>" is two, as it is after a template.
  comment,
  directive,  ///< From a '#' that starts a line to that line's end; see parse_directive().
};

struct Token {
  TokenKind kind = TokenKind::end;
  std::string_view text;  ///< As written; `text.data()` gives its place.
  bool is_closed = true;  ///< False for a literal or comment that lacks its end.

  explicit operator bool() const { return kind != TokenKind::end; }
  bool operator==(std::string_view other) const { return text == other; }

  /// The text without the backslashes and line ends that join its lines.
  std::string spelling() const;
};

class Lexer {
 public:
  /// A leading byte-order mark is skipped.
  explicit Lexer(std::string_view text);

  /// For part of a line, where a '#' starts no directive.
  static Lexer within_line(std::string_view text);

  /// The next token that is no comment. At the end it converts to false.
  Token next();
  Token next_with_comments();

 private:
  char peek(std::size_t ahead = 0) const;
  void advance(std::size_t count = 1);
  bool at_end() const;
  bool at_line_end() const;
  bool take(std::string_view expected);

  Token token_here();
  bool take_block_comment();
  bool take_quoted(char closer);
  bool take_raw_string();
  void take_number();
  void take_punctuation();
  void take_directive();

  std::string_view m_text;
  std::size_t m_at = 0;
  bool m_starts_line = true;
};

/// All tokens but comments.
std::vector<Token> tokenize(std::string_view text);

inline bool is_any_of(const Token& token, std::initializer_list<std::string_view> choices) {
  return std::ranges::find(choices, token.text) != choices.end();
}

/// The index of the bracket that closes the one at `open`, or the number of tokens if none does.
inline std::size_t closing_bracket(std::span<const Token> tokens, std::size_t open) {
  for (int depth = 0; open < tokens.size(); ++open) {
    if (is_any_of(tokens[open], {"(", "[", "{"})) ++depth;
    if (is_any_of(tokens[open], {")", "]", "}"}) && --depth == 0) break;
  }
  return open;
}

struct Directive {
  std::string name;       ///< Such as "define". Empty for a lone '#'.
  std::string_view rest;  ///< What follows the name; Lexer::within_line() cuts it further.
};

Directive parse_directive(const Token& directive);

/// Whether an identifier token is `name`, in directives too, but not in comments or literals.
bool uses_identifier(std::string_view text, std::string_view name);

}  // namespace hipjit

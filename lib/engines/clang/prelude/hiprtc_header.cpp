#include "engines/clang/prelude/hiprtc_header.hpp"

#include <cstring>
#include <map>
#include <span>

#include "code_object/elf.hpp"
#include "support/os/file.hpp"
#include "support/serialize.hpp"

namespace hipjit {
namespace {

std::string read_header(const std::string& library_path) {
  const std::string image = read_file(library_path);
  const ElfFile library(image);
  const ElfFile::Symbol* header = library.find_symbol("__hipRTC_header");
  const ElfFile::Symbol* size = library.find_symbol("__hipRTC_header_size");
  if (header == nullptr || size == nullptr) {
    fail(ErrorKind::toolchain, "'{}' does not hold hipRTC's built-in header", library_path);
  }
  // The symbols come from assembly and have no sizes of their own.
  ElfFile::Symbol sized = *size;
  sized.size = sizeof(std::uint32_t);
  const auto length = decode<std::uint32_t>(library.contents_of(sized));
  sized = *header;
  sized.size = length;

  // Without its line markers, diagnostics give places in this very text.
  std::string text;
  for (std::string_view rest = library.contents_of(sized); !rest.empty();) {
    const std::string_view line = take_line(rest);
    const bool is_marker =
        line.size() > 2 && line.starts_with("# ") && line[2] >= '0' && line[2] <= '9';
    text.append(is_marker ? "" : line).append("\n");
  }
  // Host code beside the kernels, which hipcc accepts, makes launch shapes too.
  return replace_all(text, "__attribute__((device)) dim3(", "__attribute__((device, host)) dim3(");
}

/// A search that is much cheaper than the index, and rules out most names.
bool has_word(std::string_view text, std::string_view word) {
  for (const char* at = text.data(); !word.empty(); ++at) {
    at = static_cast<const char*>(memmem(at, text.end() - at, word.data(), word.size()));
    if (at == nullptr) break;
    const bool starts_word = at == text.data() || !is_identifier_character(at[-1]);
    if (starts_word && leading_identifier({at, text.end()}) == word) return true;
  }
  return false;
}

/// The tokens up to and including the declaration's name; none if a macro made it.
std::span<const Token> tokens_through(std::span<const Token> tokens, std::string_view text,
                                      const Declaration& declaration) {
  for (std::size_t line = 1; line < declaration.line; ++line) take_line(text);
  const std::string_view line = take_line(text);
  auto token = std::ranges::partition_point(
      tokens, [&](const Token& each) { return each.text.data() < line.data(); });
  for (; token != tokens.end() && token->text.data() < line.end(); ++token) {
    if (*token == declaration.name) return {tokens.begin(), token + 1};
  }
  return {};
}

bool ends_in_linkage_block(std::span<const Token> tokens) {
  std::vector<bool> blocks;
  for (std::size_t i = 1; i < tokens.size(); ++i) {
    if (tokens[i] == "{") blocks.push_back(tokens[i - 1] == "\"C\"");
    if (tokens[i] == "}" && !blocks.empty()) blocks.pop_back();
  }
  return !blocks.empty() && blocks.back();
}

}  // namespace

HiprtcHeader::HiprtcHeader(const std::string& library_path) : m_text(read_header(library_path)) {}

const HiprtcHeader::Index& HiprtcHeader::index() const {
  if (m_index) return *m_index;
  Index& index = m_index.emplace();
  for (Lexer lexer(m_text); const Token token = lexer.next();) {
    if (token.kind == TokenKind::identifier) index.identifiers.insert(token.text);
    if (token.kind != TokenKind::directive) {
      index.tokens.push_back(token);
      continue;
    }
    const Directive directive = parse_directive(token);
    const bool defines = directive.name == "define" || directive.name == "undef";
    const bool tests = directive.name.starts_with("if") || directive.name.starts_with("elif");
    Lexer words = Lexer::within_line(directive.rest);
    for (bool is_first = true; const Token word = words.next(); is_first = false) {
      if (defines || tests) index.identifiers.insert(word.text);
      if (tests || (defines && is_first)) index.directive_names.insert(word.text);
    }
  }
  return index;
}

bool HiprtcHeader::mentions(const std::string& name) const {
  return (m_index || has_word(m_text, name)) && index().identifiers.contains(name);
}

bool HiprtcHeader::has_directive_on(const std::string& name) const {
  return mentions(name) && index().directive_names.contains(name);
}

// A function that becomes a template, with nothing to deduce, still takes part in overload
// resolution as before but loses every tie. So the source's function replaces exactly that one.
HiprtcHeader::Yielding HiprtcHeader::yielding(const std::set<Declaration>& clashes) const {
  Yielding result{m_text};
  std::set<std::size_t, std::greater<>> starts;
  for (const Declaration& clash : clashes) {
    const auto tokens = tokens_through(index().tokens, m_text, clash);
    const auto before = std::find_if(tokens.rbegin(), tokens.rend(), [](const Token& token) {
      return token == ";" || token == "{" || token == "}";
    });
    const std::span<const Token> head(before.base(), tokens.end());
    const auto says = [&](std::string_view word) {
      return std::ranges::count(head, word, &Token::text) > 0;
    };
    const bool is_operator = clash.name == "operator";
    const bool is_function =
        !head.empty() && (is_operator || index().tokens.at(tokens.size()) == "(");
    if (is_function && !says("template") && !says("extern") && !ends_in_linkage_block(tokens)) {
      starts.insert(head.front().text.data() - m_text.data());
    } else if (!is_operator && !clash.name.empty()) {
      result.hidden_names.insert(clash.name);
      if (is_function && says("template")) result.hidden_templates.insert(clash.name);
    }
  }
  for (const std::size_t start : starts) result.text.insert(start, "template <int = 0> ");
  return result;
}

}  // namespace hipjit

#include "engines/clang/prelude/leading_includes.hpp"

#include "support/text.hpp"

namespace hipjit {
namespace {

// Removes one line from `text`, with the lines that backslashes join to it.
std::string_view take_logical_line(std::string_view& text) {
  const std::string_view all = text;
  while (trim(take_line(text)).ends_with('\\') && !text.empty()) {
  }
  return all.substr(0, all.size() - text.size());
}

struct Directive {
  std::string_view name;
  std::string_view rest;
};

Directive directive_in(std::string_view line) {
  line = trim(line);
  if (!line.starts_with('#')) return {};
  line = trim(line.substr(1));
  const std::string_view name = leading_identifier(line);
  return {name, trim(line.substr(name.size()))};
}

bool leaves_comment_open(std::string_view line) {
  const size_t start = line.rfind("/*");
  return start != std::string_view::npos && line.find("*/", start + 2) == std::string_view::npos;
}

}  // namespace

void add_directive_names(std::string_view text, NameSet& names) {
  while (!text.empty()) {
    auto [name, rest] = directive_in(take_logical_line(text));
    if (name == "define" || name == "undef") names.emplace(leading_identifier(rest));
    if (!name.starts_with("if") && !name.starts_with("elif")) continue;
    while (!rest.empty() && !rest.starts_with("//")) {
      const std::string_view word = leading_identifier(rest);
      if (!word.empty()) names.emplace(word);
      rest.remove_prefix(std::max<size_t>(word.size(), 1));
    }
  }
}

bool is_standard_library_switch(std::string_view name) {
  return name == "NDEBUG" || name.starts_with('_');
}

size_t leading_includes_length(std::string_view source) {
  size_t length = 0;
  bool is_worthwhile = false;
  for (std::string_view rest = source; !trim(rest).empty();) {
    rest.remove_prefix(trim(rest).data() - rest.data());
    if (rest.starts_with("/*")) {
      const size_t end = rest.find("*/", 2);
      if (end == std::string_view::npos) break;
      rest.remove_prefix(end + 2);
      continue;
    }
    const std::string_view line = take_logical_line(rest);
    if (line.starts_with("//")) continue;
    const Directive directive = directive_in(line);
    if (leaves_comment_open(line)) break;
    if (directive.name == "include") {
      length = source.size() - rest.size();
      is_worthwhile = is_worthwhile || directive.rest.find("hip/") != 1;
    } else if (directive.name != "define" && directive.name != "undef") {
      break;
    }
  }
  return is_worthwhile ? length : 0;
}

bool contains_word(std::string_view text, std::string_view word) {
  if (word.empty()) return false;
  for (size_t at = text.find(word); at != std::string_view::npos; at = text.find(word, at + 1)) {
    const bool starts_word = at == 0 || !is_identifier_character(text[at - 1]);
    if (starts_word && leading_identifier(text.substr(at)) == word) return true;
  }
  return false;
}

}  // namespace hipjit

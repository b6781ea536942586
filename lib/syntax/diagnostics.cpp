#include "syntax/diagnostics.hpp"

#include <charconv>
#include <optional>
#include <span>

#include "support/text.hpp"

namespace hipjit {
namespace {

constexpr std::size_t npos = std::string_view::npos;
constexpr std::string_view k_digits = "0123456789";

struct SeverityName {
  std::string_view text;
  Severity severity;
};

constexpr SeverityName k_clang_severities[] = {
    {"fatal error", Severity::fatal}, {"error", Severity::error}, {"warning", Severity::warning},
    {"remark", Severity::remark},     {"note", Severity::note},
};

constexpr SeverityName k_nvrtc_severities[] = {
    {"catastrophic error", Severity::fatal},
    {"internal error", Severity::fatal},
    {"fatal", Severity::fatal},
    {"error", Severity::error},
    {"Error", Severity::error},
    {"warning", Severity::warning},
    {"remark", Severity::remark},
    {"info", Severity::remark},
    {"note", Severity::note},
};

/// Removes a last ":NUMBER" or "(NUMBER)" from `place`.
std::optional<std::size_t> take_last_number(std::string_view& place) {
  const bool is_bracketed = place.ends_with(')');
  const std::string_view rest = place.substr(0, place.size() - (is_bracketed ? 1 : 0));
  const std::size_t mark = rest.find_last_not_of(k_digits);
  if (mark == npos || mark + 1 == rest.size() || rest[mark] != (is_bracketed ? '(' : ':'))
    return std::nullopt;
  std::size_t number = 0;
  std::from_chars(rest.data() + mark + 1, rest.data() + rest.size(), number);
  place = rest.substr(0, mark);
  return number;
}

void set_place(Diagnostic& diagnostic, std::string_view place) {
  if (const auto last = take_last_number(place)) {
    const auto before = take_last_number(place);
    diagnostic.line = before.value_or(*last);
    diagnostic.column = before ? *last : 0;
  }
  diagnostic.file = place;
}

/// "SEVERITY: MESSAGE". NVRTC puts a number before the colon, and ptxas spaces.
std::optional<Diagnostic> parse_message(std::string_view text,
                                        std::span<const SeverityName> severities) {
  for (const auto& [name, severity] : severities) {
    if (!text.starts_with(name)) continue;
    const std::size_t colon = text.find_first_not_of(" #-D0123456789", name.size());
    if (colon != npos && text[colon] == ':')
      return Diagnostic{.severity = severity, .message = trim(text.substr(colon + 1))};
  }
  return std::nullopt;
}

/// The severity starts the line or follows the first of the `separators` that it can.
std::optional<Diagnostic> parse_heading(std::string_view line,
                                        std::span<const SeverityName> severities,
                                        std::string_view separators) {
  for (std::size_t at = 0;; ++at) {
    const bool may_start = at == 0 || (at >= 2 && contains(separators, line.substr(at - 2, 1)));
    if (auto found = may_start ? parse_message(line.substr(at), severities) : std::nullopt) {
      const std::string_view place = trim(line.substr(0, at));
      const bool has_separator = place.ends_with(':') || place.ends_with(';');
      set_place(*found, place.substr(0, place.size() - (has_separator ? 1 : 0)));
      found->heading = line;
      return found;
    }
    if (at = line.find(' ', at); at == npos) return std::nullopt;
  }
}

/// If the next line of `log` points into `line`, removes it and gives the text that it points at.
std::optional<std::string_view> take_caret_line(std::string_view line, std::string_view& log) {
  std::string_view rest = log;
  const std::string_view marks = take_line(rest);
  const std::size_t caret = marks.find('^');
  if (caret == npos || marks.find_first_not_of(" \t|~^") != npos) return std::nullopt;
  log = rest;
  return line.substr(std::min(caret, line.size()));
}

/// Clang 17 and later quote source as "  12 | text", over several lines.
bool is_numbered_excerpt(std::string_view line) {
  const std::size_t bar = line.find_first_not_of(" 0123456789");
  return bar != npos && bar > 0 && line[bar] == '|';
}

Diagnostic& latest(Diagnostics& diagnostics) {
  Diagnostic& last = diagnostics.back();
  return last.notes.empty() ? last : last.notes.back();
}

void add(Diagnostics& diagnostics, Diagnostic diagnostic) {
  const bool is_attached = diagnostic.severity == Severity::note && !diagnostics.empty();
  (is_attached ? diagnostics.back().notes : diagnostics).push_back(std::move(diagnostic));
}

/// A note with the place that "at line LINE of FILE" in `text` gives, if it does.
Diagnostic nvrtc_note(std::string_view text) {
  constexpr std::string_view k_before_line = "at line ";
  constexpr std::string_view k_before_file = " of ";
  Diagnostic note{.message = text, .heading = text};
  const std::size_t at = text.rfind(k_before_line);
  if (at == npos) return note;
  std::string_view rest = text.substr(at + k_before_line.size());
  rest.remove_prefix(std::from_chars(rest.data(), rest.data() + rest.size(), note.line).ptr -
                     rest.data());
  if (!rest.starts_with(k_before_file)) return note;
  rest.remove_prefix(k_before_file.size());
  note.file = rest.substr(0, text.substr(0, at).ends_with("(declared ") ? rest.find(')') : npos);
  return note;
}

}  // namespace

std::string_view Diagnostic::first_quoted() const {
  const std::size_t open = message.find_first_of("'\"");
  if (open == npos) return {};
  return message.substr(open + 1, message.find(message[open], open + 1) - open - 1);
}

Diagnostics parse_clang_log(std::string_view log) {
  Diagnostics diagnostics;
  while (!log.empty()) {
    const std::string_view line = take_line(log);
    if (const auto pointed_at = take_caret_line(line, log)) {
      if (!diagnostics.empty()) latest(diagnostics).at_caret = *pointed_at;
    } else if (is_numbered_excerpt(line)) {
      continue;
    } else if (auto diagnostic = parse_heading(line, k_clang_severities, ":")) {
      add(diagnostics, std::move(*diagnostic));
    }
  }
  return diagnostics;
}

Diagnostics parse_nvrtc_log(std::string_view log) {
  Diagnostics diagnostics;
  while (!log.empty()) {
    const std::string_view line = take_line(log);
    const auto pointed_at = take_caret_line(line, log);
    if (pointed_at || line.starts_with(' ')) {
      if (diagnostics.empty()) continue;
      Diagnostic& last = diagnostics.back();
      if (pointed_at && last.at_caret.empty()) last.at_caret = *pointed_at;
      if (!pointed_at && !trim(line).empty()) last.notes.push_back(nvrtc_note(trim(line)));
    } else if (auto diagnostic = parse_heading(line, k_nvrtc_severities,
                                               line.starts_with("ptxas") ? "s;" : ":")) {
      if (Diagnostic note = nvrtc_note(diagnostic->message); note.line > 0)
        diagnostic->notes.push_back(std::move(note));
      add(diagnostics, std::move(*diagnostic));
    }
  }
  return diagnostics;
}

const Diagnostic* first_error(const Diagnostics& diagnostics) {
  const auto found = std::ranges::find_if(diagnostics, &Diagnostic::is_error);
  return found == diagnostics.end() ? nullptr : &*found;
}

}  // namespace hipjit

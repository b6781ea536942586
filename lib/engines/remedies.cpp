#include "engines/remedies.hpp"

#include <charconv>

#include "engines/clang/prelude/leading_includes.hpp"
#include "support/format.hpp"

namespace hipjit {
namespace {

struct Diagnostic {
  std::string_view file;
  size_t line = 0;
  size_t column = 0;
  std::string_view message;
};

/// An error, followed by its notes.
using Complaint = std::vector<Diagnostic>;

Diagnostic parse_diagnostic(std::string_view place, std::string_view message) {
  Diagnostic diagnostic{.message = message};
  for (size_t* number : {&diagnostic.column, &diagnostic.line}) {
    const size_t colon = place.rfind(':');
    if (colon == std::string_view::npos) break;
    std::from_chars(place.data() + colon + 1, place.data() + place.size(), *number);
    place = place.substr(0, colon);
  }
  diagnostic.file = place;
  return diagnostic;
}

std::vector<Complaint> parse_complaints(std::string_view log) {
  std::vector<Complaint> complaints;
  bool in_error = false;
  while (!log.empty()) {
    const std::string_view line = take_line(log);
    for (const std::string_view level : {": error: ", ": warning: ", ": note: "}) {
      const size_t at = line.find(level);
      if (at == std::string_view::npos) continue;
      if (level != ": note: ") in_error = level == ": error: ";
      if (level == ": error: ") complaints.emplace_back();
      if (in_error)
        complaints.back().push_back(
            parse_diagnostic(line.substr(0, at), line.substr(at + level.size())));
      break;
    }
  }
  return complaints;
}

bool mentions(std::string_view message, std::initializer_list<std::string_view> phrases) {
  return std::ranges::any_of(phrases, [&](auto phrase) { return contains(message, phrase); });
}

std::string_view first_quoted(std::string_view message) {
  message.remove_prefix(std::min(message.find('\'') + 1, message.size()));
  return message.substr(0, message.find('\''));
}

bool is_in_prelude(const Diagnostic& diagnostic) { return diagnostic.file == k_prelude_path; }

bool is_in_installed_header(const Diagnostic& diagnostic) {
  return diagnostic.file.starts_with('/') && !diagnostic.file.starts_with(k_virtual_root) &&
         contains(diagnostic.file, "/include/");
}

bool lacks_name(std::string_view message) {
  return mentions(
      message, {"undeclared identifier", "unknown type name", "no type named", "no member named"});
}

bool needs_host_interface(const Complaint& complaint) {
  const std::string_view message = complaint[0].message;
  return (lacks_name(message) && first_quoted(message).starts_with("hip")) ||
         contains(message, "'hipDeviceProp_t'");
}

bool needs_standard_library(const Complaint& complaint) {
  return needs_host_interface(complaint) ||
         std::ranges::any_of(complaint, is_in_installed_header) ||
         mentions(complaint[0].message,
                  {"in namespace 'std'", "__mulsc3", "__muldc3", "__divsc3", "__divdc3"});
}

// The prelude's text from a diagnostic's place on.
std::string_view text_at(std::string_view prelude, const Diagnostic& place) {
  for (size_t line = 1; line < place.line; ++line) take_line(prelude);
  return prelude.substr(std::min(place.column - 1, prelude.size()));
}

void hide_clashing_names(const Complaint& complaint, std::string_view prelude,
                         PreludeChoice& choice) {
  const std::string_view message = complaint[0].message;
  // Two of the prelude's own overloads being ambiguous is an ordinary error.
  const bool ambiguous_with_source =
      contains(message, "ambiguous") &&
      std::any_of(complaint.begin() + 1, complaint.end(), [](auto& note) {
        return !is_in_prelude(note) && contains(note.message, "candidate");
      });
  if (!ambiguous_with_source &&
      !mentions(message,
                {"redefinition", "redeclar", "conflict", "cannot be overloaded", "cannot overload",
                 "different language linkage", "follows non-", "follows static",
                 "does not match previous", "exception specification"})) {
    return;
  }
  for (const Diagnostic& note : complaint) {
    if (!is_in_prelude(note) || contains(note.message, "expanded from")) continue;
    const std::string_view rest = text_at(prelude, note);
    const std::string_view name = leading_identifier(rest);
    if (name.empty() || name == "operator") continue;
    const bool is_function = trim(rest.substr(name.size(), 80)).starts_with('(');
    (is_function ? choice.hidden_functions : choice.hidden_types).emplace(name);
  }
}

bool provides(std::string_view header, std::string_view name) {
  while (!header.empty()) {
    const std::string_view line = take_line(header);
    if (line.starts_with("// provides:") && contains_word(line, name)) return true;
  }
  return false;
}

const FileView* extra_for(const Complaint& complaint, const PreludeContext& context) {
  const std::string_view message = complaint[0].message;
  const bool lacks_new = contains(message, "operator new");
  if (!lacks_new && (!lacks_name(message) || contains(message, "in namespace"))) return nullptr;
  const std::string_view name = lacks_new ? "new" : first_quoted(message);
  const auto found = std::ranges::find_if(
      context.extras, [&](const FileView& extra) { return provides(extra.text, name); });
  return found == context.extras.end() ? nullptr : &*found;
}

bool expands_prelude_name(const Complaint& complaint, const PreludeContext& context) {
  return std::ranges::any_of(complaint, [&](const Diagnostic& note) {
    const std::string_view name = first_quoted(note.message);
    return note.message.starts_with("expanded from macro") && name.size() > 2 &&
           std::ranges::count(context.options.macros, name, &Macro::name) > 0 &&
           contains_word(context.prelude, name);
  });
}

}  // namespace

PreludeChoice mend_prelude(PreludeChoice choice, std::string_view log,
                           const PreludeContext& context) {
  const std::vector<Complaint> complaints = parse_complaints(log);
  const auto any_complaint = [&](auto predicate) {
    return std::ranges::any_of(complaints, predicate);
  };
  const PreludeChoice before = choice;
  if (context.options.default_device && mentions(log, {"__host__", "undefined"}))
    choice.default_device = true;
  if (!choice.builtin_header) return choice;

  const auto is_beyond_extras = [&](const Complaint& complaint) {
    return needs_standard_library(complaint) && extra_for(complaint, context) == nullptr;
  };
  if (!choice.standard_library && any_complaint(is_beyond_extras)) {
    choice.standard_library = true;
    return choice;
  }
  for (const Complaint& complaint : complaints) {
    hide_clashing_names(complaint, context.prelude, choice);
    if (const FileView* extra = extra_for(complaint, context)) choice.extras.emplace(extra->name);
  }
  const auto needs_hipcc = [](const Complaint& complaint) {
    return needs_host_interface(complaint) || is_in_installed_header(complaint[0]);
  };
  if (choice == before && context.has_installed_headers && any_complaint(needs_hipcc))
    choice.installed_headers = true;
  if (choice == before &&
      any_complaint([&](auto& complaint) { return expands_prelude_name(complaint, context); })) {
    choice.macros_first = true;
  }
  return choice;
}

}  // namespace hipjit

// One source under one choice of prelude. Clang reads, in this order:
//
//   the macros that the prelude tests, and the prelude      precompiled
//   the other macros, the extras and the forced includes    precompiled once the next line recurs
//   the source's leading includes                           likewise
//   the rest of the source, and the table of name expressions
#pragma once

#include "engines/clang/clang_target.hpp"
#include "engines/clang/prelude/preambles.hpp"

namespace hipjit {

struct TranslationContext {
  const Job& job;
  const Options& options;
  const FrontendFlags& flags;
  const ClangTarget& target;
  ClangTools& tools;
  Preambles& preambles;
  DependencyRecorder& recorder;
};

inline std::string_view first_error(std::string_view log) {
  log.remove_prefix(std::min(log.find("error: "), log.size()));
  return take_line(log);
}

class Translation {
 public:
  Translation(const TranslationContext& context, const PreludeChoice& choice);

  /// For OutputKind::code the outputs are objects, not yet linked.
  ToolResult run(OutputKind output);

  /// Stops using the precompiled includes, which lose some diagnostics; false if there were none.
  bool drop_shortcuts();

 private:
  void precompile_prelude();
  void precompile_includes();
  std::optional<Preamble> includes_with(const std::vector<Macro>& macros);
  ToolResult compile(OutputKind output);

  bool calls_for_another_prelude(const std::string& log) const;
  bool is_plain() const;
  Strings search_arguments() const;
  Strings opening_arguments() const;
  std::string main_text() const;

  const TranslationContext& m_context;
  const PreludeChoice& m_choice;
  std::string_view m_source;
  std::string_view m_leading_includes;
  VirtualFiles m_files;
  std::vector<Macro> m_late_macros;  ///< Those that no precompiled header holds.
  Preamble m_prelude;
  std::optional<Preamble> m_includes;
  std::vector<Macro> m_included_macros;
  std::optional<ToolResult> m_known_failure;
};

}  // namespace hipjit

#include "engines/prelude_choice.hpp"

#include "support/format.hpp"

namespace hipjit {
namespace {

std::string line_for_each(const NameSet& names, fmt::format_string<const std::string&> pattern) {
  std::string lines;
  for (const std::string& name : names) lines += format(pattern, name) + "\n";
  return lines;
}

}  // namespace

std::string with_names_hidden(const NameSet& names, std::string_view lines) {
  return format("{}{}{}", line_for_each(names, "#define {0} __hipjit_{0}"), lines,
                line_for_each(names, "#undef {}"));
}

std::string platform_prelude(Platform platform, const PreludeChoice& choice) {
  return with_names_hidden(
      choice.hidden_names,
      format("{}#include <hipjit/kernels/platform/{}/prelude.hpp>\n",
             choice.own_math_functions ? "#define HIPJIT_OWN_MATH_FUNCTIONS\n" : "",
             platform == Platform::cpu ? "cpu" : "nvidia"));
}

std::string extras_text(const PreludeChoice& choice) {
  return with_names_hidden(choice.hidden_names, line_for_each(choice.extras, "#include <{}>")) +
         line_for_each(choice.hidden_macros, "#undef {}");
}

std::string directives_for(const std::vector<Macro>& macros) {
  std::string lines;
  for (const Macro& macro : macros) {
    if (macro.definition && !macro.name.empty()) lines += format("#undef {}\n", macro.name);
    lines += format("#line 1 \"{}\"\n{}", Macro::k_file_name, macro.as_directive());
  }
  return lines;
}

}  // namespace hipjit

#include "engines/clang/tool_arguments.hpp"

#include "engines/clang/backend_flags.hpp"
#include "support/format.hpp"

namespace hipjit {

bool allows_shortcuts(const Strings& arguments, const KnownFiles& known) {
  return has_only_known_flags(arguments) &&
         std::ranges::all_of(
             values_after(arguments, "-mlink-builtin-bitcode"),
             [&](const std::string& path) { return known.is_device_library(path); });
}

Strings plugins_in(const Strings& arguments) {
  Strings plugins = values_after(arguments, "-load");
  for (const std::string& word : arguments) {
    if (word.starts_with("-fpass-plugin=") || word.starts_with("-load="))
      plugins.push_back(word.substr(word.find('=') + 1));
  }
  return plugins;
}

LinkerCall::LinkerCall(const Strings& inputs, const Strings& arguments, const std::string& folder) {
  for (const std::string& input : inputs) {
    const Descriptor& file = m_files.emplace_back(memory_file("object", input));
    m_arguments.push_back(format("{}/{}", folder, file.get()));
  }
  append(m_arguments, arguments);
  append(m_arguments, {"--threads=1", "-o", "-"});
}

ToolResult LinkerCall::with_numbered_inputs(ToolResult result) const {
  for (size_t i = m_files.size(); i > 0; --i)
    result.log = replace_all(result.log, m_arguments[i - 1], "input " + std::to_string(i));
  return result;
}

}  // namespace hipjit

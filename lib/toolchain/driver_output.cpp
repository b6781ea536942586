#include "toolchain/driver_output.hpp"

#include <iomanip>
#include <sstream>

#include "support/error.hpp"
#include "syntax/diagnostics.hpp"

namespace hipjit {

DriverOutput parse_driver_output(std::string_view output) {
  DriverOutput parsed{.whole = std::string(output)};
  // A driver that dies in mid-line leaves part of a command, which would compile other code.
  output = output.substr(0, output.rfind('\n') + 1);
  std::string messages;
  while (!output.empty()) {
    const std::string_view line = take_line(output);
    if (line.starts_with(" \"")) {
      Strings command;
      std::istringstream words{std::string(line)};
      for (std::string word; words >> std::quoted(word);) command.push_back(word);
      if (parsed.frontend.empty() && command.size() > 1 && command[1] == "-cc1") {
        parsed.frontend = std::move(command);
      }
    } else if (parsed.version.empty() && contains(line, "clang version ")) {
      parsed.version = line;
    } else {
      messages.append(line).append("\n");
    }
  }
  for (const Diagnostic& diagnostic : parse_clang_log(messages)) {
    if (diagnostic.severity < Severity::warning) continue;
    parsed.diagnostics.append(diagnostic.heading).append("\n");
    parsed.has_error = parsed.has_error || diagnostic.is_error();
  }
  return parsed;
}

DriverOutput ask_driver(const Command& command) {
  constexpr int k_attempts = 4;
  for (int attempt = 0; attempt < k_attempts; ++attempt) {
    const Finished finished = run_to_end(command);
    if (!finished.was_killed) return parse_driver_output(finished.output);
  }
  fail(ErrorKind::toolchain, "'{}' was killed {} times in a row; the machine may be out of memory",
       command.arguments.at(0), k_attempts);
}

Strings values_after(const Strings& arguments, std::string_view flag) {
  Strings values;
  for (size_t i = 1; i < arguments.size(); ++i) {
    if (arguments[i - 1] == flag) values.push_back(arguments[i]);
  }
  return values;
}

}  // namespace hipjit

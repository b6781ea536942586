// Starting programs, never through a shell.
#pragma once

#include <sys/types.h>

#include <optional>
#include <utility>
#include <vector>

#include "support/text.hpp"

namespace hipjit {

struct Command {
  Strings arguments;  ///< The first is the program's path.
  /// "NAME=value" sets a variable and "NAME" removes one; the rest are inherited.
  Strings environment;
  /// Pairs of our descriptor and its number in the child. Standard input and output default to
  /// /dev/null.
  std::vector<std::pair<int, int>> descriptors;
};

/// The child starts with default signal handling, whatever the host has blocked or ignored.
pid_t spawn(const Command& command);

/// The child's wait status, or nothing if the host reaps or ignores its children.
std::optional<int> wait_for(pid_t child);

struct Finished {
  std::string output;       ///< Standard output and error.
  bool was_killed = false;  ///< From outside; or a script says so of a program that it ran.
};

Finished run_to_end(Command command);
inline std::string output_of(Command command) { return run_to_end(std::move(command)).output; }

/// Searches PATH, or else the given folders.
std::optional<std::string> find_program(const std::string& name);
std::optional<std::string> find_program(const std::string& name, const Strings& folders);

bool is_executable(const std::string& path);

}  // namespace hipjit

#include "support/os/process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>

#include "support/error.hpp"
#include "support/os/environment.hpp"
#include "support/os/file.hpp"

namespace hipjit {
namespace {

Strings changed_environment(const Strings& changes) {
  const auto name_of = [](std::string_view entry) { return entry.substr(0, entry.find('=')); };
  Strings result;
  for (char** entry = environ; entry != nullptr && *entry != nullptr; ++entry) {
    if (std::ranges::find(changes, name_of(*entry), name_of) == changes.end()) {
      result.emplace_back(*entry);
    }
  }
  std::ranges::copy_if(changes, std::back_inserter(result),
                       [](const std::string& change) { return contains(change, "="); });
  return result;
}

char* const* null_terminated(std::vector<const char*>& pointers) {
  pointers.push_back(nullptr);
  return const_cast<char* const*>(pointers.data());
}

}  // namespace

pid_t spawn(const Command& command) {
  // Moved out of the way first, since a source may have the number of another pair's target.
  std::vector<Descriptor> sources;
  sources.reserve(command.descriptors.size());
  for (const auto& [ours, theirs] : command.descriptors) sources.push_back(duplicate_high(ours));

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  for (size_t i = 0; i < sources.size(); ++i) {
    posix_spawn_file_actions_adddup2(&actions, sources[i].get(), command.descriptors[i].second);
  }

  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigfillset(&signals);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

  const Strings variables = changed_environment(command.environment);
  auto argument_pointers = c_strings(command.arguments);
  auto variable_pointers = c_strings(variables);
  pid_t child = 0;
  const int error =
      posix_spawn(&child, command.arguments.at(0).c_str(), &actions, &attributes,
                  null_terminated(argument_pointers), null_terminated(variable_pointers));
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  errno = error;
  if (error != 0) fail_with_errno("cannot start '{}'", command.arguments[0]);
  return child;
}

std::optional<int> wait_for(pid_t child) {
  int status = 0;
  if (TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) != child) return std::nullopt;
  return status;
}

Finished run_to_end(Command command) {
  const Descriptor output = memory_file("output");
  command.descriptors.emplace_back(output.get(), STDOUT_FILENO);
  command.descriptors.emplace_back(output.get(), STDERR_FILENO);
  // Where children are reaped for us, waitpid still fails only once this one has ended.
  const int status = wait_for(spawn(command)).value_or(0);
  const int signal = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status) - 128;
  return {take_contents(output.get()), signal == SIGKILL || signal == SIGTERM};
}

bool is_executable(const std::string& path) {
  return is_file(path) && access(path.c_str(), X_OK) == 0;
}

std::optional<std::string> find_program(const std::string& name) {
  return find_program(name, split(environment("PATH").value_or(""), ":"));
}

std::optional<std::string> find_program(const std::string& name, const Strings& folders) {
  for (const std::string& folder : folders) {
    if (std::string path = folder + "/" + name; is_executable(path)) return path;
  }
  return std::nullopt;
}

}  // namespace hipjit

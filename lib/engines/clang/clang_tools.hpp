// The tools that the resident and the command engine have, each in its own way.
#pragma once

#include <unistd.h>

#include <memory>
#include <optional>

#include "engines/virtual_files.hpp"
#include "support/os/dependencies.hpp"
#include "support/os/file.hpp"
#include "support/text.hpp"
#include "toolchain/driver_output.hpp"
#include "toolchain/toolchain.hpp"

namespace hipjit {

struct Job;

struct FrontendCall {
  Strings arguments;  ///< Those after -cc1. The output goes to "-".
  const VirtualFiles* files = nullptr;

  /// An AMD object is wanted with no unusual flags, so the tools may produce it their own way.
  bool is_plain = false;
  /// HIP 5.2's hipRTC optimises once before it links the device libraries, and once after.
  bool optimises_twice = false;
  /// Parsing again costs less than opening the whole device libraries.
  bool is_small = false;
  /// The loops over a CPU block's threads are vectorised, and the tools may improve on them.
  bool has_thread_loops = false;
  /// Clang emits definitions in another order when they come from a precompiled header. If the
  /// call is plain, the resident tools then sort them, so that the bytes are the same either way.
  bool needs_fixed_order = false;
  unsigned threads = 1;
};

struct ToolResult {
  bool succeeded = false;
  Strings outputs;  ///< One, or several objects to be linked together.
  std::string log;
  /// After precompiling: every identifier that the preprocessor met, if the tools can tell.
  std::optional<Strings> identifiers;
};

class ClangTools {
 public:
  virtual ~ClangTools() = default;

  /// Comes before a job's other calls, which `job` must outlive.
  virtual void begin_job(const Job& /*job*/) {}

  /// Whether `needs_fixed_order` is honoured when these arguments compile to an object.
  virtual bool can_fix_order(const Strings& /*arguments*/) const { return false; }

  /// `command` is clang's path and its arguments, among them -###.
  virtual DriverOutput run_driver(const Strings& command) = 0;

  /// Files that every call sees. Their contents outlive the tools.
  virtual void set_permanent_files(const VirtualFiles& files) = 0;
  virtual ToolResult run_frontend(const FrontendCall& call, DependencyRecorder& recorder) = 0;

  /// Runs ld.lld on `inputs`, which come before `arguments`. The output goes to "-".
  virtual ToolResult run_linker(const Strings& inputs, const Strings& arguments) = 0;

  /// Frees what the last job left.
  virtual void tidy_up() {}
};

/// The result of a tool that wrote to the worker's standard output and error.
inline ToolResult collect_result(bool succeeded) {
  return {succeeded, {take_contents(STDOUT_FILENO)}, take_contents(STDERR_FILENO)};
}

/// Names a linker's inputs by their place, since their paths differ from run to run.
inline ToolResult with_numbered_inputs(ToolResult result, const Strings& paths) {
  for (size_t i = paths.size(); i > 0; --i)
    result.log = replace_all(result.log, paths[i - 1], "input " + std::to_string(i));
  return result;
}

std::unique_ptr<ClangTools> make_command_tools(const Toolchain& toolchain);
std::unique_ptr<ClangTools> make_resident_tools();

}  // namespace hipjit

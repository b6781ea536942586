// What the resident and the command engine do alike with their tools' arguments.
#pragma once

#include "engines/clang/clang_tools.hpp"
#include "engines/tracing/file_trace.hpp"

namespace hipjit {

/// Whether these -cc1 arguments allow the back end's shortcuts, when an object is wanted: all
/// flags are known, and all libraries are the toolchain's own, which alone may be read just once.
bool allows_shortcuts(const Strings& arguments, const KnownFiles& known);

/// The shared libraries that these -cc1 arguments have Clang load.
Strings plugins_in(const Strings& arguments);

/// Objects as in-memory files, with the arguments that have ld.lld link them to standard output.
class LinkerCall {
 public:
  /// `folder` is where the linker finds the worker's descriptors.
  LinkerCall(const Strings& inputs, const Strings& arguments, const std::string& folder);

  const Strings& arguments() const { return m_arguments; }

  /// Names the inputs by their position, since their paths differ from run to run.
  ToolResult with_numbered_inputs(ToolResult result) const;

 private:
  std::vector<Descriptor> m_files;
  Strings m_arguments;  ///< They begin with the files' paths.
};

}  // namespace hipjit

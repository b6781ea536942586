// Has the clang executable compile for an AMD GPU in two runs, from source to module and from
// module to object, as it does under -save-temps. Having the module in hand allows two shortcuts:
//
// - Opening the device libraries takes longer than the rest of a small compile, and most small
//   kernels use only their work-item functions. A library of just those stands in, and the module
//   then shows whether it needed more.
// - A module that has been seen before has its code in the cache.
#pragma once

#include <functional>
#include <map>

#include "engines/clang/clang_tools.hpp"
#include "engines/clang/code_cache.hpp"

namespace hipjit {

class StagedCompiler {
 public:
  /// Runs clang -cc1, which sees the call's virtual files unless its input is a module.
  using Frontend = std::function<ToolResult(const Strings& arguments, DependencyRecorder&)>;

  struct Context {
    Frontend from_source;
    Frontend from_module;
    const CodeCache& cache;
  };

  /// Whether the second run, which knows no language options, would do as a single one does.
  static bool can_compile(const Strings& arguments);

  /// The arguments must also pass allows_shortcuts().
  ToolResult compile(const FrontendCall& call, const Context& context,
                     DependencyRecorder& recorder);

 private:
  ToolResult make_module(const FrontendCall& call, const Context& context,
                         DependencyRecorder& recorder);

  /// Empty if this Clang cannot make one.
  const Descriptor& work_item_library(const Strings& arguments, const Context& context);
  bool needs_more(const std::string& module, const Strings& libraries);

  std::map<Strings, Descriptor> m_work_item_libraries;
  std::map<std::string, std::string> m_library_bytes;
};

}  // namespace hipjit

// Source -> code whose kernels can be launched with checks. No code object says whether a parameter
// is an int or a float, so generated source asks the compiler, in the same way on every platform.
#pragma once

#include <hipjit/portable/parameter.hpp>

#include <memory>
#include <stop_token>
#include <vector>

#include "deploy/default_compiler.hpp"

namespace hipjit {

/// A kernel or a variable.
struct Export {
  std::string name;
  std::string symbol;
  std::string entry;                    ///< For LoadedModule::function(); empty for a variable.
  std::vector<detail::TypeCode> types;  ///< A kernel's parameters, or a variable's address.
};

struct Program {
  std::shared_ptr<const Artifact> artifact;
  std::vector<Export> exports;
  std::string export_failure;  ///< Why some kernels are not among the exports, if any are not.
  bool was_cached = true;
  std::shared_ptr<const Dependencies> dependencies;
};

/// Exports what the request names, and every other kernel that has a name of its own.
/// Throws if the source does not compile.
Program build_program(const Request& request, const std::stop_token& stop = {},
                      const Compiler& compiler = default_compiler());

}  // namespace hipjit

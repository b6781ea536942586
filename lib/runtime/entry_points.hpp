// What a launch calls. On the CPU that is not the kernel, so a request must name it too.
//
// The text is part of the keys of users' bundles, which miss if it changes.
#pragma once

#include <string>
#include <string_view>

#include "compile/request.hpp"

namespace hipjit {

/// The name expression whose lowered name LoadedModule::function() takes. On a GPU that is the
/// kernel itself; on the CPU it is a loop over blocks and threads around the kernel.
std::string entry_point(std::string_view kernel, const Target& target);

/// Replaces each name expression, all of which name kernels, by its entry point.
inline Request with_entry_points(Request request) {
  for (std::string& name : request.name_expressions) name = entry_point(name, request.target);
  return request;
}

}  // namespace hipjit

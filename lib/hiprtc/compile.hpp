// How the drop-in's programs and links reach the compiler.
#pragma once

#include <memory>

#include "compile/request.hpp"

namespace hipjit {

/// Takes the request's target from its options, and compiles or links it. Throws as
/// Compiler::compile does, or if there is no target.
std::shared_ptr<const Artifact> compile_for_application(Request& request);

}  // namespace hipjit

// Carries two things from a source into its CPU code, which no C++ prelude can: each kernel's
// `__launch_bounds__`, and the paths of kernels/platform/cpu/path.hpp.
//
// It edits the text of Clang's unoptimised LLVM module, so that it serves every engine. It counts
// on Clang emitting a function's blocks in source order, which makes a loop the lines between a
// label and the last branch back to it. Only sources that use these features pay for the step.
#pragma once

#include <string>
#include <string_view>

namespace hipjit {

/// A guess from the source's own text, which saves compiling it once in vain.
bool seems_to_need_rewrite(std::string_view source);

/// Whether the module behind this object file, which was not rewritten, needs to be.
bool needs_rewrite(std::string_view object);

std::string rewrite_for_cpu(std::string_view module);

}  // namespace hipjit

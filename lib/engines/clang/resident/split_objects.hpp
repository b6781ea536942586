// Each part of a split module (llvm/module_parts.hpp) comes out as a complete object, with its own
// list of kernels and its own padding. Linked as they are, they would give a code object that is
// larger than hipRTC's, and whose metadata older runtimes read only the first part of.
#pragma once

#include "support/text.hpp"

namespace hipjit {

/// The objects, with all kernels' metadata in the first and the padding in the last.
Strings as_if_unsplit(Strings objects);

}  // namespace hipjit

// The resident engine optimises and generates code by itself, and so must do all that Clang would
// for the flags at hand. This is the list of flags for which it does. Any other flag, such as one
// that a newer Clang adds, leaves the whole compile to Clang.
#pragma once

#include "support/text.hpp"

namespace hipjit {

/// Whether these -cc1 arguments compile HIP for an AMD GPU, optimised, and each either is done with
/// once Clang has made the module, or is among those that BackendSettings carries on.
bool has_only_known_flags(const Strings& arguments);

}  // namespace hipjit

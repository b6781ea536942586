// Sites wrap the compiler in scripts that add flags of their own.
#pragma once

#include "support/text.hpp"

namespace hipjit {

bool is_wrapper(const std::string& program);

/// The flags of a recorded driver command that neither the probe nor AMD's own hipcc put there.
Strings added_flags(const std::string& recorded, const Strings& probe_arguments);

}  // namespace hipjit

#pragma once

#include <string>

#include "support/text.hpp"

namespace hipjit {

/// The calling thread's current GPU, or else HIPJIT_ARCH. Throws if there is neither.
std::string default_target();

/// Removes the architecture from the options and returns it; without one, the default.
std::string take_target(Strings& options);

}  // namespace hipjit

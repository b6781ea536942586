#pragma once

#include "toolchain/driver_output.hpp"

namespace hipjit {

/// What `command`, which is clang with -###, would print. Starting clang takes longer than a
/// compile.
DriverOutput plan_in_process(const Strings& command);

}  // namespace hipjit

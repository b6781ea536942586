// Compares AMD code objects by what they hold, wherever the linker has put it.
#pragma once

#include "compile/support.hpp"

namespace hipjit::test {

/// The toolchain's own hipRTC.
Artifact compiled_by_amd(const Request& request);

/// Whether the present settings can give the very instructions that the toolchain's hipRTC does.
/// Only the resident engine can repeat HIP 5.2's two rounds of optimisation.
bool can_match_amd_instructions();

enum class Likeness : std::uint8_t {
  interface,     ///< The kernels' names and arguments, and the lowered names.
  instructions,  ///< Also their resources, every function's instructions and every variable.
};

/// A line for each difference between two successful compiles.
Strings differences(const Artifact& expected, const Artifact& actual, Likeness likeness);

}  // namespace hipjit::test

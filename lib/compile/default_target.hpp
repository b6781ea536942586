// The target of a request whose options name no architecture, or several.
#pragma once

#include "target/target.hpp"
#include "toolchain/settings.hpp"

namespace hipjit {

/// The calling thread's current GPU, or else HIPJIT_ARCH. Throws if there is neither.
Target default_target(const Settings& settings = Settings::capture());

struct ChosenTarget {
  Target target;
  std::string warning;  ///< A line for the log, if the options named other architectures too.
};

/// Removes the architectures from the options, and returns the one to compile for.
ChosenTarget take_target(Strings& options, const Settings& settings);

}  // namespace hipjit

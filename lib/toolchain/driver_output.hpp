// With -###, Clang's driver prints the commands that it would run and runs none. That is how hipjit
// learns where a toolchain's parts are, and what a list of options means to it.
#pragma once

#include "support/os/process.hpp"
#include "support/text.hpp"

namespace hipjit {

/// What `clang -###` printed.
struct DriverOutput {
  std::string version;      ///< Such as "Debian clang version 15.0.6".
  Strings frontend;         ///< The first -cc1 command, program included; empty if there is none.
  std::string diagnostics;  ///< The driver's own warnings and errors.
  bool has_error = false;
  std::string whole;
};

DriverOutput parse_driver_output(std::string_view output);

/// Runs a driver, again if it is killed. Throws if that goes on.
DriverOutput ask_driver(const Command& command);

/// The arguments that follow each `flag`.
Strings values_after(const Strings& arguments, std::string_view flag);

}  // namespace hipjit

#pragma once

#include "support/text.hpp"

namespace hipjit {

/// What `clang -###` printed.
struct DriverOutput {
  std::string version;      ///< Such as "Debian clang version 15.0.6".
  Strings frontend;         ///< The first -cc1 command, program included; empty if there is none.
  std::string diagnostics;  ///< The driver's own warnings and errors.
  bool has_error = false;
};

DriverOutput parse_driver_output(std::string_view output);

/// The arguments that follow each `flag`.
Strings values_after(const Strings& arguments, std::string_view flag);

}  // namespace hipjit

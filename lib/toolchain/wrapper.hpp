// Sites wrap hipcc or clang in scripts that add flags, and pip's hipcc is a script too.
//
// hipjit compiles with the real clang, so it must learn what a script adds. It has the driver
// record its command line, once through the script and once without, and takes the difference.
// Whatever a Clang adds by itself therefore cancels out, also in versions that we do not know.
#pragma once

#include "toolchain/driver_output.hpp"

namespace hipjit {

bool is_wrapper(const std::string& program);

/// The words of the driver's command, as -frecord-command-line hands them to the frontend.
Strings recorded_command(const DriverOutput& answer);

/// The flags that have the effect of the script, given the answers with and without it. They
/// include the folders that it adds through CPATH or CPLUS_INCLUDE_PATH, but not what AMD's hipcc
/// adds to every command.
Strings added_flags(const DriverOutput& wrapped, const DriverOutput& bare);

}  // namespace hipjit

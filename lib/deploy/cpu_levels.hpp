// CPU code that leaves the machine that built it is compiled for one of the x86-64 psABI's
// microarchitecture levels, 1 to 4, and not for that very processor.
#pragma once

#include "compile/request.hpp"

namespace hipjit {

/// The highest level that this processor supports.
int processor_level();

Request for_processor_level(Request request, int level);

}  // namespace hipjit

// A resident library repeats what Clang does between its front end and the object file. A version
// or a fork that we have not seen may do more there, and the library still build. So no library is
// put to use until it has given the same kernels as the clang executable that it was built beside.
#pragma once

#include <string>

namespace hipjit {

/// Throws an Error that says what differs. It must run in a worker, whose streams the tools use.
void try_resident_library(const std::string& library, const std::string& clang);

}  // namespace hipjit

// The code that a worker runs: one program, and for the resident engine a library that is built on
// the toolchain's own LLVM (engines/clang/resident/llvm).
//
// The program is embedded in hipjit, and so is a library for each LLVM that hipjit was built
// beside. For any other LLVM, build_resident_library() makes one from embedded sources, and keeps
// it among the user's data. A library serves only the clang executable, by its digest, and only the
// sources that it was made from; after an upgrade of either, the command engine takes over.
#pragma once

#include "support/os/file.hpp"
#include "toolchain/settings.hpp"
#include "toolchain/toolchain.hpp"

namespace hipjit {

/// The program as a file in memory, to be executed by its path.
Descriptor open_worker_program();

bool has_resident_library(const Toolchain& toolchain, const Settings& settings);

/// Throws if there is none.
Descriptor open_resident_library(const Toolchain& toolchain, const Settings& settings);

/// What to install so that a library can be built, in words.
std::string development_packages(const Toolchain& toolchain);

/// Builds a library with the toolchain's own clang, tries it, and returns where it was put. Throws
/// an Error that says what is missing or what differs, and then leaves nothing behind.
std::string build_resident_library(const Toolchain& toolchain, const Settings& settings);

}  // namespace hipjit

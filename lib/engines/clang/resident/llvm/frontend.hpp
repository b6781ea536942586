// Clang's driver and front end, set up as its executable sets them up.
#pragma once

#include <clang/Frontend/CompilerInstance.h>

#include "library.hpp"

namespace hipjit::resident {

using FileSystem = llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>;

std::vector<const char*> c_strings(const Strings& strings);

/// Views `files`, whose contents must outlive it.
FileSystem make_memory_file_system(const Files& files);

/// Prints what `command`, which is clang with -###, would. Starting clang takes longer than a
/// small compile.
void print_driver_jobs(const Strings& command);

/// A compiler for these -cc1 arguments, or null once it has reported what is wrong with them.
std::unique_ptr<clang::CompilerInstance> make_compiler(const Strings& arguments,
                                                       const FileSystem& files);

/// Back-end options are global, and LLD resets them, so they are set anew for each use.
void set_backend_options(const Strings& options);

/// Does what the compiler's arguments ask for.
Outcome run_as_executable(clang::CompilerInstance& compiler);

}  // namespace hipjit::resident

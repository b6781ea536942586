#pragma once

#include <llvm/Support/VirtualFileSystem.h>

#include "engines/virtual_files.hpp"
#include "support/os/dependencies.hpp"

namespace hipjit {

using FileSystemPointer = llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>;

/// Views `files`, which must outlive it.
FileSystemPointer make_memory_file_system(const VirtualFiles& files);

/// The disk, with every lookup and the very bytes of every read recorded.
FileSystemPointer make_recording_file_system(DependencyRecorder& recorder);

}  // namespace hipjit

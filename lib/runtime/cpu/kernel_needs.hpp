// What a CPU kernel needs of the device, which a GPU's driver would tell.
//
// It is read from what lib/engines/clang/cpu_target.cpp leaves in the shared object: the frame
// sizes, the relocations and the launch bounds. Code from 0.1.1 has none, and reports no needs.
#pragma once

#include <optional>

#include "code_object/elf.hpp"

namespace hipjit::cpu {

/// The bytes of one function's stack frame, or with null those of all frames together.
std::size_t frame_bytes(const ElfFile& code, const ElfFile::Symbol* function);

/// The bytes of the fixed-size `__shared__` variables that the function and its callees name.
std::size_t static_shared_bytes(const ElfFile& code, const ElfFile::Symbol& function);

/// The first argument of the `__launch_bounds__` of an entry point's kernel.
std::optional<unsigned> launch_bound(const ElfFile& code, const ElfFile::Symbol& entry);

}  // namespace hipjit::cpu

// Small questions about, and changes to, an AMD GPU module.
#pragma once

#include <llvm/IR/Module.h>

#include <string>

namespace hipjit {

inline bool is_kernel(const llvm::Function& function) {
  return function.getCallingConv() == llvm::CallingConv::AMDGPU_KERNEL;
}

inline bool is_shared_memory(const llvm::GlobalValue& value) {
  return value.getAddressSpace() == 3;
}

enum class UseLists : std::uint8_t { keep, reorder };
std::string to_bitcode(const llvm::Module& module, UseLists use_lists);

/// Removes the functions that no kernel or variable reaches, as internalising would.
void erase_unreachable_functions(llvm::Module& module);

/// Orders the functions and variables by what they are, not by when they were emitted.
void sort_definitions(llvm::Module& module);

/// Whether a library must supply it.
bool is_undefined(const llvm::GlobalValue& value);

/// Whether the module uses a function or variable that it does not define.
bool has_undefined_symbols(const llvm::Module& module);

}  // namespace hipjit

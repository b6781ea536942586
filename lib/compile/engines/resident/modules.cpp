#include "compile/engines/resident/modules.hpp"

#include <llvm/Bitcode/BitcodeWriter.h>

namespace hipjit {

std::string to_bitcode(const llvm::Module& module, UseLists use_lists) {
  llvm::SmallString<0> bitcode;
  llvm::BitcodeWriter writer(bitcode);
  writer.writeModule(module, use_lists == UseLists::keep);
  writer.writeStrtab();
  return std::string(bitcode);
}

void erase_unreachable_functions(llvm::Module& module) {
  for (bool changed = true; std::exchange(changed, false);) {
    for (llvm::Function& function : llvm::make_early_inc_range(llvm::reverse(module))) {
      function.removeDeadConstantUsers();
      if (!function.use_empty() || (is_kernel(function) && !function.isDeclaration())) continue;
      function.eraseFromParent();
      changed = true;
    }
  }
}

bool has_undefined_symbols(const llvm::Module& module) {
  return llvm::any_of(module.global_values(), is_undefined);
}

bool is_undefined(const llvm::GlobalValue& value) {
  const auto* function = llvm::dyn_cast<llvm::Function>(&value);
  return value.isDeclaration() && !value.use_empty() && !is_shared_memory(value) &&
         !value.hasExternalWeakLinkage() && (function == nullptr || !function->isIntrinsic());
}

}  // namespace hipjit

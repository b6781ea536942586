#include "engines/clang/resident/modules.hpp"

#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/Constants.h>

#include <map>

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

void sort_definitions(llvm::Module& module) {
  module.getFunctionList().sort(
      [](const llvm::Function& a, const llvm::Function& b) { return a.getName() < b.getName(); });

  std::multimap<std::string, llvm::GlobalVariable*> variables;
  for (llvm::GlobalVariable& variable : module.globals()) {
    // Literals are numbered as they are met, so their contents stand for their names.
    const auto* literal =
        variable.hasPrivateLinkage()
            ? llvm::dyn_cast<llvm::ConstantDataSequential>(variable.getInitializer())
            : nullptr;
    variables.emplace(literal != nullptr ? literal->getRawDataValues() : variable.getName(),
                      &variable);
  }
  for (const auto& [key, variable] : variables) {
    variable->removeFromParent();
#if LLVM_VERSION_MAJOR >= 17
    module.insertGlobalVariable(variable);
#else
    module.getGlobalList().push_back(variable);
#endif
  }
}

bool is_undefined(const llvm::GlobalValue& value) {
  const auto* function = llvm::dyn_cast<llvm::Function>(&value);
  return value.isDeclaration() && !value.use_empty() && !is_shared_memory(value) &&
         !value.hasExternalWeakLinkage() && (function == nullptr || !function->isIntrinsic());
}

}  // namespace hipjit

#include "engines/clang/resident/module_parts.hpp"

#include <llvm/BinaryFormat/MsgPackDocument.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Instruction.h>

#include "code_object/elf.hpp"
#include "code_object/kernel_symbols.hpp"
#include "engines/clang/resident/modules.hpp"
#include "support/error.hpp"

namespace hipjit {
namespace {

constexpr size_t k_least_instructions_per_part = 120;
constexpr size_t k_most_parts = 16;

bool is_used_outside_kernels(const llvm::Value& value) {
  return llvm::any_of(value.users(), [](const llvm::User* user) {
    if (const auto* instruction = llvm::dyn_cast<llvm::Instruction>(user))
      return !is_kernel(*instruction->getFunction());
    return llvm::isa<llvm::GlobalValue>(user) || is_used_outside_kernels(*user);
  });
}

// Each part gets its own copy of the helper functions and of the local variables.
bool can_split(const llvm::Module& module) {
  const auto is_copyable_function = [](const llvm::Function& function) {
    return function.isDeclaration() ||
           (is_kernel(function) ? !function.hasLocalLinkage()
                                : function.hasLocalLinkage() && !function.hasAddressTaken());
  };
  const auto is_copyable_variable = [](const llvm::GlobalVariable& variable) {
    if (is_shared_memory(variable)) return !is_used_outside_kernels(variable);
    if (variable.hasAppendingLinkage())
      return std::string_view(variable.getName()).ends_with(".used");
    return !variable.hasLocalLinkage() || variable.hasSection() ||
           (variable.isConstant() && variable.hasGlobalUnnamedAddr());
  };
  return module.getModuleInlineAsm().empty() && module.alias_empty() &&
         llvm::all_of(module, is_copyable_function) &&
         llvm::all_of(module.globals(), is_copyable_variable);
}

void erase_unused_variables(llvm::Module& module, bool keep_external) {
  for (bool changed = true; std::exchange(changed, false);) {
    for (llvm::GlobalVariable& variable : llvm::make_early_inc_range(module.globals())) {
      variable.removeDeadConstantUsers();
      const bool is_kept =
          keep_external && !variable.hasLocalLinkage() && !is_shared_memory(variable);
      if (is_kept || !variable.use_empty()) continue;
      variable.eraseFromParent();
      changed = true;
    }
  }
}

}  // namespace

std::vector<ModulePart> plan_parts(const llvm::Module& module) {
  if (!can_split(module)) return {};
  size_t total = 0;
  for (const llvm::Function& function : module) total += function.getInstructionCount();
  const size_t least = std::max(k_least_instructions_per_part, total / k_most_parts);

  std::vector<ModulePart> parts;
  for (const llvm::Function& function : module) {
    if (!is_kernel(function) || function.isDeclaration()) continue;
    if (parts.empty() || parts.back().instructions >= least) parts.emplace_back();
    parts.back().kernels.emplace_back(function.getName());
    parts.back().instructions += function.getInstructionCount();
  }
  return parts;
}

std::unique_ptr<llvm::Module> load_part(const std::string& bitcode, const ModulePart& part,
                                        bool is_first, llvm::LLVMContext& context) {
  auto module = llvm::cantFail(llvm::getLazyBitcodeModule({bitcode, "part"}, context));
  for (llvm::Function& function : *module) {
    if (!is_kernel(function) || has(part.kernels, function.getName())) continue;
    function.deleteBody();
    function.setComdat(nullptr);
  }
  llvm::cantFail(module->materializeAll());
  for (llvm::GlobalVariable& variable : module->globals()) {
    if (is_first || variable.hasLocalLinkage() || is_shared_memory(variable)) continue;
    variable.setInitializer(nullptr);
    variable.setLinkage(llvm::GlobalValue::ExternalLinkage);
    variable.setComdat(nullptr);
  }
  erase_unreachable_functions(*module);
  erase_unused_variables(*module, is_first);
  return module;
}

void merge_metadata(Strings& objects) {
  namespace msgpack = llvm::msgpack;
  const auto append_kernels = [](msgpack::DocNode* into, msgpack::DocNode /*from*/,
                                 msgpack::DocNode key) {
    const bool is_kernel_list = key.isString() && key.getString() == "amdhsa.kernels";
    return is_kernel_list ? static_cast<int>(into->getArray().size()) : 0;
  };
  msgpack::Document merged;
  for (const std::string& object : objects) {
    const auto note = ElfFile(object).find_note(k_amd_note_owner, k_amd_metadata_note);
    if (!note || !merged.readFromBlob(*note, /*Multi=*/false, append_kernels)) {
      fail(ErrorKind::toolchain, "cannot merge the kernels' metadata");
    }
  }
  std::string metadata;
  merged.writeToBlob(metadata);
  for (std::string& object : objects) {
    replace_section(object, ".note",
                    &object == objects.data()
                        ? make_note(k_amd_note_owner, k_amd_metadata_note, metadata)
                        : "");
  }
}

}  // namespace hipjit

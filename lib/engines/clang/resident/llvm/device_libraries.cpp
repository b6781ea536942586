#include "device_libraries.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Transforms/IPO/Internalize.h>

#include "modules.hpp"
#include "versions.hpp"

namespace hipjit::resident {
namespace {

std::unique_ptr<llvm::Module> open_lazily(const std::string& bitcode, const std::string& path,
                                          llvm::LLVMContext& context) {
  auto module = llvm::getLazyBitcodeModule({bitcode, path}, context);
  if (!module) {
    throw std::runtime_error("cannot read the device library '" + path +
                             "': " + llvm::toString(module.takeError()));
  }
  return std::move(*module);
}

/// The constants that the roots lead to, with functions and variables among them.
llvm::SetVector<llvm::Constant*> reachable(llvm::Module& library, const llvm::StringSet<>& roots) {
  llvm::SetVector<llvm::Constant*> found;
  for (llvm::GlobalValue& value : library.global_values()) {
    // The linker takes lists, and whole groups, without being asked.
    if (roots.contains(value.getName()) || value.hasAppendingLinkage() || value.hasComdat())
      found.insert(&value);
  }
  const auto add_operands = [&](llvm::User& user) {
    for (llvm::Value* operand : user.operand_values()) {
      if (auto* constant = llvm::dyn_cast_or_null<llvm::Constant>(operand)) found.insert(constant);
    }
  };
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows meanwhile.
  for (size_t next = 0; next < found.size(); ++next) {
    if (auto* function = llvm::dyn_cast<llvm::Function>(found[next])) {
      llvm::cantFail(function->materialize());
      for (llvm::Instruction& instruction : llvm::instructions(function)) add_operands(instruction);
    }
    add_operands(*found[next]);
  }
  return found;
}

std::string pruned_to(llvm::Module& library, const llvm::StringSet<>& roots) {
  const auto kept = reachable(library, roots);
  for (llvm::Function& function : library) {
    if (!kept.contains(&function)) function.deleteBody();
  }
  llvm::cantFail(library.materializeAll());
  std::vector<llvm::GlobalValue*> unwanted;
  for (llvm::GlobalValue& value : library.global_values()) {
    const auto* function = llvm::dyn_cast<llvm::Function>(&value);
    // Reading old bitcode to its end may have replaced intrinsics with others.
    const bool is_new = function != nullptr && function->isIntrinsic() && !function->use_empty();
    if (!kept.contains(&value) && !is_new) unwanted.push_back(&value);
  }
  for (llvm::GlobalValue* value : unwanted) {
    value->replaceAllUsesWith(llvm::PoisonValue::get(value->getType()));
    value->eraseFromParent();
  }
  return to_bitcode(library, UseLists::keep);
}

void internalise(llvm::Module& module, const llvm::StringSet<>& linked) {
  llvm::internalizeModule(
      module, [&](const llvm::GlobalValue& value) { return !linked.contains(value.getName()); });
}

}  // namespace

std::unique_ptr<llvm::Module> DeviceLibraries::open(const std::string& path,
                                                    const llvm::Module& user,
                                                    const FileSystem& files, bool may_use_copy) {
  if (!m_libraries.contains(path)) {
    const auto file = files->getBufferForFile(path);
    if (!file) {
      throw std::runtime_error("cannot read the device library '" + path +
                               "': " + file.getError().message());
    }
    m_libraries[path].whole = (*file)->getBuffer();
  }
  DeviceLibrary& library = m_libraries[path];
  std::unique_ptr<llvm::Module> whole;
  if (library.names.empty()) {
    whole = open_lazily(library.whole, path, user.getContext());
    for (const llvm::GlobalValue& value : whole->global_values())
      library.names.insert(value.getName());
  }
  for (const llvm::GlobalValue& value : user.global_values()) {
    const llvm::StringRef name = value.getName();
    if (value.isDeclaration() && !std::string_view(name).starts_with("llvm.") &&
        library.names.contains(name) && library.needed.insert(name).second)
      library.pruned.clear();
  }
  if (whole) return whole;
  const bool uses_copy = may_use_copy && !library.pruned.empty();
  return open_lazily(uses_copy ? library.pruned : library.whole, path, user.getContext());
}

bool DeviceLibraries::link(llvm::Module& module, const Strings& paths,
                           const clang::CompilerInstance* compiler, const FileSystem& files,
                           bool may_use_copies) {
  llvm::Linker linker(module);
  return llvm::all_of(paths, [&](const std::string& path) {
    std::unique_ptr<llvm::Module> library = open(path, module, files, may_use_copies);
    if (compiler == nullptr)
      return !linker.linkInModule(std::move(library), llvm::Linker::LinkOnlyNeeded);
    for (llvm::Function& function : *library) {
      if (!function.isIntrinsic()) merge_default_attributes(function, *compiler);
    }
    return !linker.linkInModule(std::move(library), llvm::Linker::LinkOnlyNeeded, internalise);
  });
}

void DeviceLibraries::prune() {
  for (auto& [path, library] : m_libraries) {
    if (!library.pruned.empty()) continue;
    llvm::LLVMContext context;
    auto module = llvm::getLazyBitcodeModule({library.whole, path}, context);
    if (module) library.pruned = pruned_to(**module, library.needed);
    llvm::consumeError(module.takeError());
  }
}

}  // namespace hipjit::resident

#include "engines/clang/resident/device_libraries.hpp"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/MemoryBuffer.h>

#include "engines/clang/resident/modules.hpp"
#include "support/error.hpp"
#include "support/os/file.hpp"

namespace hipjit {
namespace {

constexpr const char* k_work_item_functions[] = {"__ockl_get_local_id", "__ockl_get_group_id",
                                                 "__ockl_get_local_size", "__ockl_get_num_groups",
                                                 "__ockl_get_global_size"};

void link_needed(llvm::Module& module, llvm::StringRef bitcode, const std::string& name) {
  auto library = llvm::getLazyBitcodeModule({bitcode, name}, module.getContext());
  if (!library) {
    fail(ErrorKind::toolchain, "cannot read the device library '{}': {}", name,
         llvm::toString(library.takeError()));
  }
  if (module.getDataLayout().isDefault()) {
    module.setTargetTriple((*library)->getTargetTriple());
    module.setDataLayout((*library)->getDataLayout());
  }
  if (llvm::Linker::linkModules(module, std::move(*library), llvm::Linker::LinkOnlyNeeded)) {
    fail(ErrorKind::toolchain, "cannot link the device library '{}'", name);
  }
}

}  // namespace

const std::string& DeviceLibraries::work_item_library(const Strings& paths) {
  std::string& bitcode = m_work_item_libraries[paths];
  if (!bitcode.empty()) return bitcode;
  llvm::LLVMContext context;
  llvm::Module module("work-item functions", context);
  auto* type = llvm::FunctionType::get(llvm::Type::getInt64Ty(context),
                                       {llvm::Type::getInt32Ty(context)}, false);
  for (const char* name : k_work_item_functions) module.getOrInsertFunction(name, type);
  for (const std::string& path : paths) link_needed(module, read_file(path), path);
  bitcode = to_bitcode(module, UseLists::keep);
  return bitcode;
}

void DeviceLibraries::link_into(llvm::Module& module, const Strings& paths) {
  const bool needs_more = llvm::any_of(module.global_values(), [](const llvm::GlobalValue& value) {
    return is_undefined(value) && !llvm::is_contained(k_work_item_functions, value.getName());
  });
  if (!needs_more) return link_needed(module, work_item_library(paths), "work-item functions");
  for (const std::string& path : paths) {
    if (has_undefined_symbols(module)) link_needed(module, read_file(path), path);
  }
}

}  // namespace hipjit

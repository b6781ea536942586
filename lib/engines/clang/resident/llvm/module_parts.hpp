// Splits an optimised module by kernel, so that threads can generate its code. The parts depend on
// the module alone, never on the number of threads, and each kernel gets the instructions that it
// would in the whole: all that crosses between kernels, such as inlining, has been done by then.
#pragma once

#include <llvm/IR/Module.h>

#include "support/text.hpp"

namespace hipjit {

struct ModulePart {
  Strings kernels;
  size_t instructions = 0;
};

/// The kernels in their order, grouped. Fewer than two parts if splitting is unsafe or does not
/// pay.
std::vector<ModulePart> plan_parts(const llvm::Module& module);

/// Loads only one part of the module. The first part defines the variables.
std::unique_ptr<llvm::Module> load_part(const std::string& bitcode, const ModulePart& part,
                                        bool is_first, llvm::LLVMContext& context);

/// Moves all kernels' metadata into the first object's note, as an unsplit compile has it.
void merge_metadata(Strings& objects);

}  // namespace hipjit

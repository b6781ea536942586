// Splits an optimised module, so that threads can generate its code and a cache can keep each part.
//
// The parts depend on the module alone, never on the number of threads. Every function and variable
// is defined in exactly one, and each kernel gets the instructions that it would in the whole:
// inlining is over by then, and whatever the code generator lets influence each other stays
// together. A module with anything that this does not understand is not split.
#pragma once

#include <llvm/IR/Module.h>

#include "library.hpp"

namespace hipjit::resident {

struct ModulePart {
  std::vector<bool> holds;  ///< For each definition of the module, in their order.
  size_t instructions = 0;
};

/// Fewer than two parts if splitting is unsafe or does not pay.
std::vector<ModulePart> plan_parts(const llvm::Module& module);

/// One part of the module in `bitcode`, as bitcode that says nothing of the other parts' code.
std::string extract_part(const std::string& bitcode, const ModulePart& part);

}  // namespace hipjit::resident

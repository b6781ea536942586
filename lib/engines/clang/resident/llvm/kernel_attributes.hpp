// LLVM 15 and 16 hand each kernel's launch bounds down to the functions that it calls, with a pass
// that searches the whole module for them: quadratic in the number of kernels. This follows the
// kernel's calls instead, to the same attributes, and leaves to the pass only the kernels that must
// hand down target features too. Later versions have no such pass, and nothing is done.
#pragma once

#include <llvm/IR/PassInstrumentation.h>
#include <llvm/Target/TargetMachine.h>

namespace hipjit::resident {

void hand_down_attributes_by_calls(llvm::PassInstrumentationCallbacks& callbacks,
                                   const llvm::TargetMachine& machine);

}  // namespace hipjit::resident

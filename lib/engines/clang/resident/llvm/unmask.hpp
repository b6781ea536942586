#pragma once

#include <llvm/IR/Module.h>

namespace hipjit {

/// A CPU kernel's `if (i < n)` vectorises into masked loads and stores, which some processors run
/// at half speed, although only the last block needs them. This has each use a plain access while
/// its mask is full. Masks that depend on loaded data are left alone: they would mispredict.
void bypass_full_masks(llvm::Module& module);

}  // namespace hipjit

// A CPU kernel's `if (i < n)` vectorises into masked loads and stores, which some processors run
// at half speed, although only the last block needs them. This has each use a plain access while
// its mask is full, which touches the same bytes. Masks that depend on loaded data are left alone:
// they would mispredict.
#pragma once

#include "frontend.hpp"

namespace hipjit::resident {

/// Does what Clang would with these -cc1 arguments, with that step after its optimiser.
bool compile_unmasked(const Strings& arguments, const FileSystem& files);

}  // namespace hipjit::resident

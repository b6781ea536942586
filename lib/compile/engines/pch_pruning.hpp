#pragma once

#include <string>

namespace hipjit {

/// Disables a precompiled header's list of functions to check for deferred diagnostics.
///
/// For HIP that list holds every inline function, and Clang loads them all in every compile, which
/// takes longer than a small kernel does. The check finds nothing in them: an inline function is no
/// root of it. Editing the file, not Clang, serves any Clang; a layout that is not understood is
/// left as it is.
void prune_deferred_diagnostics(std::string& pch);

}  // namespace hipjit

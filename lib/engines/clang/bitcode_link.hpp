#pragma once

#include "engines/clang/translation.hpp"

namespace hipjit {

/// Links a request's inputs into a code object. Each is LLVM bitcode or text, an offload bundle, or
/// an archive of those, as its first bytes tell.
ToolResult link_bitcode(const TranslationContext& context);

}  // namespace hipjit

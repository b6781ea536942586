// Which part of a source may be precompiled without changing what the source means.
//
// A precompiled header holds declarations, macros and pending instantiations, but not all of the
// compiler's state: __COUNTER__ starts again, and most pragmas' stacks are lost. Text that could
// leave such state behind is compiled in one piece instead. These scans evaluate no #if, so they
// err towards saying no.
#pragma once

#include <string_view>

namespace hipjit {

/// The length of the opening run of comments and #include, #define and #undef lines, up to the end
/// of its last #include. Zero if it includes nothing beyond <hip/...>.
std::size_t leading_includes_length(std::string_view source);

/// Whether a precompiled header keeps all that reading this file does to the compiler.
bool survives_precompiling(std::string_view text);

}  // namespace hipjit

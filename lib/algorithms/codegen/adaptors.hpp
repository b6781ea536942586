// The host's names for the functions that build operands in device code.
//
// adaptor::zip exists exactly if a header in kernels/ defines `HIPJIT_INLINE ... make_zip(`: the
// build lists those definitions, so a misspelt or removed adaptor does not compile. A kernel that
// uses one includes its header by itself.
#pragma once

#include <hipjit/detail/operand.hpp>

namespace hipjit {

namespace detail::adaptor {
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define HIPJIT_ADAPTOR(name, header) extern const Adaptor name;
#include "adaptors.inc"
#undef HIPJIT_ADAPTOR
}  // namespace detail::adaptor

namespace adaptor = detail::adaptor;
using detail::Adaptor;

/// Null if there is none.
const Adaptor* find_adaptor(std::string_view name);

}  // namespace hipjit

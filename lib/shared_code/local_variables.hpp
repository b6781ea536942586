// Finds the local variables that host code leaves to their default constructor.
//
// This is no parser. It knows only a statement of the form `Type a, b[2];`, which can be nothing
// but a declaration.
#pragma once

#include <set>

#include "syntax/lexer.hpp"

namespace hipjit {

/// The indices of the `,` or `;` that follow each such variable, if it may be of a class.
std::set<std::size_t> ends_of_uninitialised_locals(std::span<const Token> tokens);

}  // namespace hipjit

// Reads just enough of the user's C++ to place it safely inside generated code.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "algorithms/codegen/types.hpp"

namespace hipjit {

bool is_identifier(std::string_view name);
/// `what` says whose name it is: "a field".
void check_identifier(std::string_view name, std::string_view what);

/// Throws unless the text leaves the code around it as it was: its brackets, quotes and comments
/// all close, and it has no line splice and no directive but `#pragma unroll`.
void check_self_contained(std::string_view code);

/// Whether an operator's text is a function's body, not an expression.
bool is_statements(std::string_view code);

struct Alias {
  std::string name;  ///< Perhaps qualified.
  const Type* type;
};

/// What the names in a lambda's signature stand for, given the types that the host compiler found:
/// for `(tuple<T, U> a) -> R`, the types T, U and R. `result` may be null.
std::vector<Alias> aliases_in_signature(std::string_view lambda,
                                        const std::vector<const Type*>& parameters,
                                        const Type* result);

/// The line of `code` that `line` counts from 1, with a caret under `column` if that is not 0.
std::string excerpt(std::string_view code, std::size_t line, std::size_t column);

}  // namespace hipjit

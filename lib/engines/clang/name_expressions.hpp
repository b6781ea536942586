// Name expressions under Clang: a table of their addresses follows the source, which instantiates
// them, and the table's relocations give their symbols.
#pragma once

#include "compile/request.hpp"

namespace hipjit {

/// Throws unless the text is one expression that cannot reach past the code around it.
void check_name_expression(const std::string& expression);

std::string name_table_source(const Request& request);

/// Throws, quoting the expression, if one is neither a kernel nor a device variable.
Strings lowered_names(const Request& request, const Strings& objects);

}  // namespace hipjit

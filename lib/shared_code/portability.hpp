// Refuses shared code that would compile for a device, but mean something else there.
#pragma once

#include <set>

#include "shared_code/declarations.hpp"

namespace hipjit {

/// Call it for each declaration in order. `macros` collects those that shared headers define.
void check_portable(const Declaration& declaration, const SharedText& source,
                    std::set<std::string>& macros);

}  // namespace hipjit

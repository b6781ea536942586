// The host's side of kernels/operands/adaptors.hpp and searches.hpp.
#pragma once

#include "algorithms/codegen/operands.hpp"

namespace hipjit {

/// As applied(), for the names that the first of those headers has.
template <class... Children>
Operand adapted(const char* name, const Type* item, const Children&... children) {
  return applied(name, item, included("kernels/operands/adaptors.hpp"), children...);
}

/// The iterator `offset` items further on.
inline Operand shifted(const Operand& iterator, std::int64_t offset) {
  return adapted("shifted", iterator.item(), iterator, offset);
}

}  // namespace hipjit

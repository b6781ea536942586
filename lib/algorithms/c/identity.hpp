// The initial value of a reduction or scan that the C interface is given none for.
#pragma once

#include "algorithms/codegen/operands.hpp"

namespace hipjit::c {

/// The caller's value, or else the one that leaves any other unchanged under `op`. Empty if that is
/// no built-in operator which has one for the type.
Operand init_from(const void* init, const Operand& op, const Type& type);

/// An inclusive scan needs none, and an exclusive one starts from zero if there is no other.
Operand scan_init_from(const void* init, const Operand& op, const Type& type, bool is_exclusive);

}  // namespace hipjit::c

// The initial value of a reduction or scan that the C interface is given none for.
#pragma once

#include "algorithms/codegen/operands.hpp"

namespace hipjit::c {

/// The value of `type` that leaves any other unchanged under `op`. Empty unless that is a built-in
/// operator which has one for the type.
Operand identity_of(const Operand& op, const Type& type);

}  // namespace hipjit::c

// The host's side of kernels/operands/reducers.hpp.
#pragma once

#include "algorithms/dispatch/call.hpp"

namespace hipjit {

struct Reducer {
  Operand operand;
  const Type* type;  ///< Of the accumulator.
  bool is_commutative;
};

/// The type that an iterator really yields. The host can only guess it for text with no result
/// type, so then the device compiler is asked, once.
const Type& yielded_type(const Call& call, const Operand& iterator);

/// `type`, unless that is the host's guess at what `input` yields, and would lose part of it.
const Type& implied_by(const Call& call, const Operand& input, const Type& type);

/// `type`, except that sums and products of floats narrower than `float` accumulate in float.
const Type& accumulator_for(const Operand& op, const Type& type);

/// `op` for that accumulator: plus<half> would round every partial sum.
Operand operator_for(const Operand& op, const Type& accumulator);

/// Reduces with `op`, from `init` unless that is empty. Refuses a type that `op` cannot work on.
Reducer fold(const Type& type, const Operand& op, const Operand& init);

/// How many totals a CPU core keeps side by side, to fill its vector units.
int cpu_lanes(const Reducer& reducer);

}  // namespace hipjit

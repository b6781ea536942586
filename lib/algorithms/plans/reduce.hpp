// Reductions, as a step of other algorithms.
#pragma once

#include "algorithms/plans/ranges.hpp"
#include "algorithms/plans/reducer.hpp"

namespace hipjit {

/// Enqueues the reduction of each range as one step of a call.
void enqueue_reduce(Call& call, const Operand& input, const Ranges& ranges, const Reducer& reducer,
                    const Operand& output);

}  // namespace hipjit

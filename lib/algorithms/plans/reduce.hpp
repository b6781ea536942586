// Reductions, as a step of other algorithms.
#pragma once

#include <hipjit/reduce.hpp>

#include "algorithms/plans/ranges.hpp"
#include "algorithms/plans/reducer.hpp"

namespace hipjit {

/// Enqueues the reduction of each range as one step of a call.
void enqueue_reduce(Call& call, const Operand& input, const Ranges& ranges, const Reducer& reducer,
                    const Operand& output);

/// Finds the first least or greatest item and its position, in ranges of up to `longest` items.
Reducer extreme(detail::Extremum wanted, const Type& item, std::int64_t longest,
                const Operand& less);

}  // namespace hipjit

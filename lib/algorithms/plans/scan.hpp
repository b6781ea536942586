// The scan, as a step of other algorithms.
#pragma once

#include "algorithms/plans/steps.hpp"

namespace hipjit {

/// Enqueues a flat scan as one step of a call. Only an inclusive one may lack an initial value.
void enqueue_scan(Call& call, const Operand& input, std::int64_t count, const Reducer& fold,
                  Emit emit, const Operand& output);

}  // namespace hipjit

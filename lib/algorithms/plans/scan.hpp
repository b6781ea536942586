#pragma once

#include "algorithms/plans/ranges.hpp"
#include "algorithms/plans/reducer.hpp"

namespace hipjit {

/// As kernels::Emit. With `steps`, the output has `step(index, exclusive, inclusive)` and no store,
/// which is how a scan compacts.
enum class Emit { inclusive, exclusive, steps };

/// Enqueues a flat scan as one step of a call. Only an inclusive one may lack an initial value.
void enqueue_scan(Call& call, const Operand& input, std::int64_t count, const Reducer& fold,
                  Emit emit, const Operand& output);

}  // namespace hipjit

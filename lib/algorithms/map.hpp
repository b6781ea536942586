#pragma once

#include "algorithms/call.hpp"

namespace hipjit {

/// Enqueues output[i] = input[i] as one step of a call.
void enqueue_map(Call& call, const Operand& input, std::int64_t count, const Operand& output);

}  // namespace hipjit

// The indexed map, as a step of other algorithms.
#pragma once

#include "algorithms/dispatch/call.hpp"

namespace hipjit {

/// Enqueues output[i] = input[i] as one step of a call.
void enqueue_map(Call& call, const Operand& input, std::int64_t count, const Operand& output);
/// Call::prepare(), for such a map.
void prepare_map(Call& call, const Operand& input, const Operand& output);

/// Whether one of the iterator's arrays starts where `array` does.
bool has_array(const Operand& iterator, const detail::Place& array);

/// `input`, or a copy of it if one of the outputs starts in the same memory.
Operand safe_from(Call& call, const Operand& input, std::int64_t count,
                  std::initializer_list<const Operand*> outputs);

}  // namespace hipjit

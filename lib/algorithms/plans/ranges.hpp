#pragma once

#include <hipjit/detail/ranges.hpp>

#include "algorithms/dispatch/call.hpp"

namespace hipjit {

using detail::Destination;
using detail::Ranges;

/// The iterator that a kernel stores through to reach the destination.
Operand output_for(Call& call, const Destination& destination);

}  // namespace hipjit

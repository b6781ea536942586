#pragma once

#include <hipjit/detail/ranges.hpp>

#include "algorithms/dispatch/call.hpp"

namespace hipjit {

using detail::Destination;
using detail::Ranges;

/// The iterator that a kernel stores through to reach the destination.
Operand output_for(Call& call, const Destination& destination);

/// Throws unless `type`, that of the parameter `name`, holds every whole number below `limit`.
void check_index_type(const Type& type, std::string_view name, std::int64_t limit);

}  // namespace hipjit

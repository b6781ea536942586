// Refuses outputs whose contents would depend on the order in which threads run. Views that only
// interleave, such as the odd and the even columns of a matrix, share no item and are allowed.
#pragma once

#include "algorithms/tensors/view.hpp"

namespace hipjit::tensors {

/// Throws, naming the axis, unless each of the output's items has memory of its own.
void require_distinct_items(const View& output);

/// Throws if the two share a byte.
void require_disjoint(const View& output, const View& other);

/// The same, but allows an output that is the input, item for item.
void require_disjoint_or_same(const View& output, const View& input);

}  // namespace hipjit::tensors

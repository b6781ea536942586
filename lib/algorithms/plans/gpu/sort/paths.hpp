// The paths of a GPU sort that have files of their own. sort.cpp chooses among them, and
// docs/sort-design.md describes each. Those that return memory do so as SortPlan::enqueue_sort
// does.
#pragma once

#include "algorithms/plans/gpu/sort/digits.hpp"

namespace hipjit::sorting {

/// Sorts by counting each key, or returns false if the problem does not suit that.
bool try_key_counts(Call& call, const Problem& problem);

/// Sorts any problem. If there is a digit path, that goes first, and this sorts only if it
/// declines.
void* enqueue_partitions(Call& call, const Problem& problem, const Shapes& shapes,
                         const std::optional<DigitPath>& digits);

/// As SortPlan::try_top_k.
bool try_gpu_top_k(Call& call, const Problem& problem, std::int64_t k);

}  // namespace hipjit::sorting

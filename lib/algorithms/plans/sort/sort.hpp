// Sorts as steps of a call, for any device and any size of item. Their arguments have been checked.
#pragma once

#include "algorithms/plans/sort/problem.hpp"

namespace hipjit::sorting {

/// Sorts in place. `values` may be empty. `nth` is as in Problem.
void enqueue_sort(Call& call, const Operand& keys, const Operand& values, const Ranges& ranges,
                  const Operand& compare, std::int64_t nth = -1);

/// Sorts rows into other ranges, which may be of other types. The values may be empty.
void enqueue_sort_copy(Call& call, const Operand& keys, const Operand& values, const Ranges& ranges,
                       const Operand& sorted_keys, const Operand& sorted_values,
                       const Operand& compare);

/// Writes to `indices` where in its segment each item of the sorted order lies. For rows, it also
/// writes `sorted_keys` unless that is empty.
void enqueue_argsort(Call& call, const Operand& keys, const Ranges& ranges, const Operand& indices,
                     const Operand& sorted_keys, const Operand& compare);

/// How many keys top-k writes. Throws if rows are shorter than `k`.
std::int64_t top_k_results(const Ranges& ranges, std::int64_t k);

/// Writes the first `k` items of each segment's sorted order, and their indices as above.
void enqueue_top_k(Call& call, const Operand& keys, const Ranges& ranges, std::int64_t k,
                   const Operand& top_keys, const Operand& top_indices, const Operand& compare);

}  // namespace hipjit::sorting

// Sorts as steps of a call, for any device and any size of item.
#pragma once

#include "algorithms/plans/sort/problem.hpp"

namespace hipjit::sorting {

/// Whether items are small enough to move in every pass. Larger ones move once, after their
/// positions have been sorted.
bool moves_directly(const Call& call, const Type& item);

/// Sorts in place. `values` may be empty.
void enqueue_sort(Call& call, const Operand& keys, const Operand& values, const Ranges& ranges,
                  const Operand& compare);

/// Writes to `indices` where in its segment each item of the sorted order lies.
void enqueue_argsort(Call& call, const Operand& keys, const Operand& indices, const Ranges& ranges,
                     const Operand& compare);

/// How many keys top-k writes. Throws if rows are shorter than `k`.
std::int64_t top_k_results(const Ranges& ranges, std::int64_t k);

/// Writes the first `k` items of each segment's sorted order, and their indices as above.
void enqueue_top_k(Call& call, const Operand& keys, const Ranges& ranges, std::int64_t k,
                   const Operand& top_keys, const Operand& top_indices, const Operand& compare);

/// The two columns of an argsort, whose outputs the caller sets. For large keys it enqueues the
/// numbering of their positions, and that column is complete.
Problem argsort_problem(Call& call, const Operand& keys, const Type& index, const Ranges& ranges,
                        const Operand& compare);

/// Whether a sort in place is quickest done by counting each key, as enqueue_tally() does.
bool is_tallied(const Call& call, const Problem& problem);
void enqueue_tally(Call& call, const Problem& problem);

/// For a problem whose items all move directly. Returns the memory of Problem::reused_bytes.
void* enqueue_direct_sort(Call& call, const Problem& problem);

}  // namespace hipjit::sorting

// The step that reduces or scans columns, with what its plans for GPUs and for CPU cores share.
// kernels/interface/columns.hpp gives the outline.
#pragma once

#include <hipjit/kernels/interface/columns.hpp>

#include "algorithms/plans/reducer.hpp"

namespace hipjit {

using kernels::ColumnChunks;
using kernels::Matrices;

enum class Chunking : bool { forbidden, allowed };

inline ColumnChunks cut_into(const Matrices& shape, std::int64_t chunks) {
  // No more, so that the chunks' totals can be combined without being cut again.
  constexpr std::int64_t k_most_chunks = 1024;
  const std::int64_t rows =
      divide_up(shape.rows, std::clamp<std::int64_t>(chunks, 1, k_most_chunks));
  return {shape, divide_up(shape.rows, rows), rows};
}

struct ColumnsStep {
  enum class Result { totals, inclusive_scan, exclusive_scan };

  const Operand& input;
  Matrices shape;
  const Reducer& reducer;
  Result result;
  const Operand& output;

  void plan_for_gpu(Call& call) const;
  void plan_for_cpu(Call& call) const;

  /// A Plan cuts the columns into chunks, and launches one pass over them.
  template <class Plan>
  void follow(Call& call) const {
    const bool is_exclusive = result == Result::exclusive_scan;
    const Operand no_carries = call.buffer(*reducer.type, 0);
    const Plan plan(call, input, shape, reducer, Chunking::allowed);
    if (plan.cut().chunks == 1) {
      if (result == Result::totals) return plan.reduce(call, input, reducer.operand, output);
      return plan.scan(call, input, reducer.operand, no_carries, output, is_exclusive);
    }

    const Matrices chunks{shape.matrices, plan.cut().chunks, shape.columns};
    const Operand totals = call.buffer(*reducer.type, chunks.items());
    plan.reduce(call, input, applied(adaptor::to_partials, nullptr, reducer.operand), totals);
    const Plan of_totals(call, totals, chunks, reducer, Chunking::forbidden);
    const Operand of_partials = applied(adaptor::of_partials, nullptr, reducer.operand);
    if (result == Result::totals) return of_totals.reduce(call, totals, of_partials, output);
    of_totals.scan(call, totals, of_partials, no_carries, totals, false);
    plan.scan(call, input, reducer.operand, totals, output, is_exclusive);
  }
};

}  // namespace hipjit

// The steps that the algorithms are made of. An entry point checks its arguments, describes one or
// more steps, and gives each to Call::enqueue(), which follows the plan for the call's device.
//
// A plan chooses kernels, configs and grids, takes scratch memory and launches. Those for GPUs are
// in gpu/, and those for CPU cores in cpu/. Steps refer to their operands, and do not outlive them.
#pragma once

#include <hipjit/kernels/interface/histogram.hpp>
#include <hipjit/kernels/interface/scan.hpp>
#include <hipjit/merge.hpp>

#include "algorithms/plans/ranges.hpp"
#include "algorithms/plans/reducer.hpp"

namespace hipjit {

using kernels::Emit;

/// output[i] = input[i].
struct MapStep {
  const Operand& input;
  std::int64_t count;
  const Operand& output;
  bool is_slow = false;  ///< Whether an item takes so long that a thread should have few.

  /// With no items, these only prepare their kernel.
  void plan_for_gpu(Call& call) const;
  void plan_for_cpu(Call& call) const;
};

/// op(items[i]).
struct ForEachStep {
  const Operand& items;
  std::int64_t count;
  const Operand& op;

  void plan_for_gpu(Call& call) const;
  void plan_for_cpu(Call& call) const;
};

/// output[i] = search(values[i]) for at least one value, where `search` is a binary search.
struct SearchStep {
  const Operand& search;
  const Operand& values;
  std::int64_t count;
  const Operand& output;

  void plan_for_gpu(Call& call) const;
  void plan_for_cpu(Call& call) const { enqueue_as_map(call); }
  void enqueue_as_map(Call& call) const;
};

/// Reduces each of at least one range. Rows are not empty.
struct ReduceStep {
  const Operand& input;
  const Ranges& ranges;
  const Reducer& reducer;
  const Operand& output;

  void plan_for_gpu(Call& call) const;
  void plan_for_cpu(Call& call) const;
};

/// Where a scan starts afresh: one of the kinds in kernels/operands/heads.hpp.
struct Heads {
  Operand operand = Operand::apply(adaptor::single_head);
  std::int64_t row_length = 0;  ///< If the heads are those of equal rows.
  std::size_t key_bytes = 0;    ///< If they are where a key changes.
};

/// Scans at least one item. Only an inclusive scan may lack an initial value.
struct ScanStep {
  const Operand& input;
  std::int64_t count;
  const Reducer& fold;
  const Heads& heads;
  Emit emit;
  const Operand& output;

  /// The bytes of the widest array that the scan moves, or of its accumulator if that is large.
  std::size_t widest() const;

  void plan_for_gpu(Call& call) const;
  void plan_for_cpu(Call& call) const;
};

/// Divides at least one item by its flag, and stores the number selected. `rejected` may be empty.
struct SelectStep {
  const Operand& flagged;
  std::int64_t count;
  const Operand& selected;
  const Operand& rejected;
  const Operand& total;

  void plan_for_gpu(Call& call) const;
  void plan_for_cpu(Call& call) const;
};

/// The narrower unsigned type that can count so many items.
inline const Type& counter_for(std::int64_t count) {
  return count <= UINT32_MAX ? type_of<std::uint32_t>() : type_of<std::uint64_t>();
}

/// Reduces the values between each two heads, of at least one item.
struct ReduceByKeyStep {
  const Operand& heads;
  const Type& key;
  const Operand& values;
  std::int64_t count;
  const Reducer& reducer;
  const Type& counted;  ///< The pair of a count of groups and an accumulator.
  const Operand& writer;

  /// What a kernel notes of each group: its key and its total.
  std::size_t note_bytes() const { return key.size + reducer.type->size; }

  void plan_for_gpu(Call& call) const;
  void plan_for_cpu(Call& call) const;
};

struct MergeStep {
  const detail::Merged& a;
  const detail::Merged& b;
  const detail::Merged& result;
  const Operand& less;

  std::size_t key_bytes() const { return std::max(item_type(a.keys).size, item_type(b.keys).size); }
  /// The kernels' `input`, for tiles of that length.
  Operand input(int tile_length) const {
    return applied(adaptor::merge_input, nullptr, a.keys, b.keys, less, a.count, b.count,
                   tile_length);
  }

  void plan_for_gpu(Call& call) const;
  void plan_for_cpu(Call& call) const;
};

/// Counts the numbers into `counts` if there is one block and no `totals`, or else into those.
struct HistogramStep {
  const Operand& numbers;
  const Operand& counts;
  kernels::Binning binning;
  std::int64_t blocks;
  bool is_shared;  ///< Whether each block has counts of its own.

  void plan_for_gpu(Call& call) const;
  void plan_for_cpu(Call& call) const;
};

}  // namespace hipjit

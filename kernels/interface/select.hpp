// The single-pass selections. Their input yields pairs of an item and a flag. Flagged items go to
// `selected`, the others to `rejected` unless that is None, and the number selected to `total`.
// An output may be the input.
#pragma once

#include <hipjit/kernels/interface/tiling.hpp>

namespace hipjit::kernels {

/// A tile is up to `most_batches` batches, in each of which a thread has `runs` runs of `run`
/// items.
struct SelectConfig {
  int threads;
  int run;
  int runs;
  int most_batches;
  int shared_item_bytes;  ///< An item that is larger waits with its thread.
  bool prefetches;
};

template <class Input, class Selected, class Rejected, class Total, class Count>
struct Select {
  HIPJIT_KERNEL(SelectConfig, "gpu/select.hpp");

  const Input& input;
  const Selected& selected;
  const Rejected& rejected;
  const Total& total;
  const Count& count_type;
  Tiling tiling;
  int batches;

  HIPJIT_PORTABLE constexpr Index shared_bytes(const Config& config) const {
    return Index{tiling.tile_length} * config.shared_item_bytes;
  }
};

struct CpuSelectConfig {
  static constexpr int threads = 1;
  int items;  ///< In a tile.
};

template <class Input, class Selected, class Rejected, class Total>
struct CpuSelect {
  HIPJIT_KERNEL(CpuSelectConfig, "cpu/select.hpp");

  const Input& input;
  const Selected& selected;
  const Rejected& rejected;
  const Total& total;
  Index count;
  TileCounters* counters;
};

}  // namespace hipjit::kernels

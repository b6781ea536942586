// The kernels that sort on chip: rows that fit one block, and a range that a few blocks can share.
#pragma once

#include <hipjit/kernels/interface/sort/records.hpp>

namespace hipjit::kernels::sort {

/// Larger keys stay where they are while a block merges, and their positions move.
inline constexpr int k_largest_merged_key = 16;

enum class TileLayout { one_segment, packed_rows, packed_segments };

/// A block that sorts one tile in shared memory.
struct TileConfig {
  int threads;
  int items;  ///< For each thread; an odd number, which spreads their accesses over the banks.
  int resident_blocks;
  RecordSizes sizes;
  TileLayout layout;

  HIPJIT_PORTABLE constexpr int tile() const { return threads * items; }

  /// Follows the members of TileSort.
  HIPJIT_PORTABLE constexpr int shared_bytes() const {
    const int bins = sizes.has_prefix ? 16 * threads * divide_up(items, 4) : 0;
    const int entries = sizes.has_prefix ? 4 * tile() : 0;
    const bool has_origins = sizes.value != 0 || sizes.key > k_largest_merged_key;
    const int merging = (has_origins ? 2 * tile() : 0) + 2 * threads;
    const int segment_bounds = layout == TileLayout::packed_segments ? tile() / 4 : 0;
    return sizes.key * tile() + greater_of(bins, sizes.value * tile()) +
           greater_of(entries, merging) + segment_bounds + k_small_fields;
  }
};

/// Each block sorts `block_items` items, which are whole rows, from the input to the output.
template <class Data>
struct SortRows {
  HIPJIT_KERNEL(TileConfig, "gpu/sort/tile/rows.hpp");

  const Data& data;
  Index count;
  int row_length;
  int block_items;
  int prefetch_distance;  ///< In blocks, or 0.
};

/// Each block sorts one tile into the scratch memory, as a run for MergeRuns.
template <class Data>
struct SortRuns {
  HIPJIT_KERNEL(TileConfig, "gpu/sort/tile/runs.hpp");

  const Data& data;
  int count;
  unsigned* taken_ranks;  ///< Gets a clear bit for each item.
};

struct MergeRunsConfig {
  int threads;
  int run_length;
};

/// A block ranks one item for each lane of a wave among all the runs, and moves it to the output.
template <class Data>
struct MergeRuns {
  HIPJIT_KERNEL(MergeRunsConfig, "gpu/sort/tile/runs.hpp");
  static constexpr bool starts_early = true;

  const Data& data;
  int count;
  unsigned* taken_ranks;
};

}  // namespace hipjit::kernels::sort

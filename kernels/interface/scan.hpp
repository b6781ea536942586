// The single-pass scans: flat, per row, per segment and by key.
#pragma once

#include <hipjit/kernels/interface/tiling.hpp>

namespace hipjit::kernels {

/// What a scan gives its output for each item.
enum class Emit {
  inclusive,
  exclusive,
  steps,  ///< Both, through output.step(index, exclusive, inclusive), which is how a scan compacts.
};

/// A tile is a number of batches, in each of which a thread has `runs` runs of `run` items. A
/// tile's last batch waits for the prefix in registers, and the others in shared memory.
struct ScanConfig {
  int threads;
  int run;
  int runs;
  Emit emit;
  int item_bytes;   ///< An item that is larger waits as an accumulator.
  int stash_bytes;  ///< For each thread and waiting batch, or 0 if a tile is always one batch.
  bool prefetches;
  int resident_blocks;

  HIPJIT_PORTABLE constexpr Index batch_length() const { return Index{threads} * run * runs; }

  /// Room for a thread's part of a batch (see WaveScan), given its accumulator. The kernel asserts
  /// that this is enough.
  HIPJIT_PORTABLE constexpr int stash_bytes_for(int size, int alignment, bool is_segmented) const {
    const int heads = is_segmented ? 4 * (divide_up(run * runs, 32) + 1) : 0;
    const int unit = greater_of(alignment, 16);
    // Padding may precede the items and the accumulators, unless both come in whole 16 bytes.
    const int padding = unit == 16 && run * item_bytes % 16 == 0 ? 0 : 2;
    return (divide_up(runs * (run * item_bytes + size) + heads, unit) + padding) * unit +
           (is_segmented && size >= 8 ? 16 : 0);
  }
};

/// `heads` says where the scan starts afresh: see operands/heads.hpp.
template <class Input, class Reducer, class Heads, class Output>
struct Scan {
  HIPJIT_KERNEL(ScanConfig, "gpu/scan.hpp");

  const Input& input;
  const Reducer& fold;
  const Heads& heads;
  const Output& output;
  Tiling tiling;
  int tile_batches;

  HIPJIT_PORTABLE constexpr Index shared_bytes(const Config& config) const {
    return Index{tile_batches - 1} * config.threads * config.stash_bytes;
  }
};

struct CpuScanConfig {
  static constexpr int threads = 1;
  int lanes;  ///< As in CpuReduceConfig.
  Emit emit;
  bool is_built_in;  ///< Whether the operator may be given items of different segments.
};

template <class Input, class Reducer, class Heads, class Output>
struct CpuScan {
  HIPJIT_KERNEL(CpuScanConfig, "cpu/scan.hpp");

  const Input& input;
  const Reducer& fold;
  const Heads& heads;
  const Output& output;
  Index count;
  int tile_length;
  TileCounters* counters;  ///< Null if every tile starts with a head.
};

}  // namespace hipjit::kernels

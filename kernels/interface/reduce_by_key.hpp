// The kernels that reduce each group of equal keys in one pass. At each head, they note the new key
// and the total of the group that has just ended. Once a tile knows how many groups began before
// it, it copies its notes to `out`, a GroupWriter.
#pragma once

#include <hipjit/kernels/interface/tiling.hpp>

namespace hipjit::kernels {

struct ReduceByKeyConfig {
  int threads;
  int run;
  int runs;
  int note_bytes;  ///< Of a key and an accumulator together.
  bool prefetches;
};

template <class Heads, class Values, class Reducer, class Writer, class Count>
struct ReduceByKey {
  HIPJIT_KERNEL(ReduceByKeyConfig, "gpu/reduce_by_key.hpp");

  const Heads& heads;
  const Values& values;
  const Reducer& fold;
  const Writer& out;
  const Count& count_type;
  Tiling tiling;
  int batches;

  HIPJIT_PORTABLE constexpr Index shared_bytes(const Config& config) const {
    return Index{tiling.tile_length} * config.note_bytes;
  }
};

struct CpuReduceByKeyConfig {
  static constexpr int threads = 1;
  int items;         ///< In a tile.
  int lanes;         ///< As in CpuReduceConfig.
  bool is_built_in;  ///< As in CpuScanConfig.
};

template <class Heads, class Values, class Reducer, class Writer, class Count>
struct CpuReduceByKey {
  HIPJIT_KERNEL(CpuReduceByKeyConfig, "cpu/reduce_by_key.hpp");

  const Heads& heads;
  const Values& values;
  const Reducer& fold;
  const Writer& out;
  const Count& count_type;
  Index length;
  TileCounters* counters;
};

}  // namespace hipjit::kernels

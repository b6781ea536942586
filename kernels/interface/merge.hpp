// The kernels that merge two sorted ranges, A and B, which `input` describes (see MergeInput). The
// output is cut into tiles; a tile's split is how many of the items before it come from A.
//
// If the ranges are not sorted, neighbouring splits may contradict each other. Then the items
// concerned are copied, A before B, so that none is lost.
#pragma once

#include <hipjit/kernels/interface/kernel.hpp>

namespace hipjit::kernels {

/// Fills splits[1] to splits[tiles], and says in splits[0] whether any two disagree. `votes` is
/// zero, and is left so. A block is one wave, and overlaps the next by a lane, so that each lane
/// can check its neighbour.
template <class Input>
struct FindSplits {
  HIPJIT_KERNEL(BlockConfig, "gpu/merge.hpp");

  const Input& input;
  Index tiles;
  Index* splits;
  unsigned long* votes;
};

/// The same, with a block for each tile.
template <class Input>
struct CpuFindSplits {
  HIPJIT_KERNEL(CoreConfig, "cpu/merge.hpp");

  const Input& input;
  Index* splits;
  unsigned long* votes;
};

struct MergeConfig {
  int threads;
  int items;  ///< For each thread.
};

/// The values are None if there are only keys. With fewer tiles than lanes, `splits` is null and
/// every wave finds them for itself.
template <class Input, class AValues, class BValues, class Keys, class Values>
struct Merge {
  HIPJIT_KERNEL(MergeConfig, "gpu/merge.hpp");
  static constexpr bool starts_early = true;

  const Input& input;
  const AValues& a_values;
  const BValues& b_values;
  const Keys& keys_out;
  const Values& values_out;
  const Index* splits;
};

struct MergeAloneConfig {
  static constexpr int threads = 1;
  int most_parts;  ///< Parts of the tile that the thread may merge side by side.
};

/// One thread merges a whole tile: for CPU cores, and for keys too large for a GPU's shared memory.
/// `splits` is null if there is one tile.
template <class Input, class AValues, class BValues, class Keys, class Values>
struct MergeAlone {
  HIPJIT_KERNEL(MergeAloneConfig, "thread/merge_tile.hpp");

  const Input& input;
  const AValues& a_values;
  const BValues& b_values;
  const Keys& keys_out;
  const Values& values_out;
  const Index* splits;
};

}  // namespace hipjit::kernels

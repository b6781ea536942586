// How many levels the partition path takes, and the most that each can need, whatever the
// data. kernels/interface/sort/partition.hpp gives the outline.
#pragma once

#include <array>

#include "algorithms/plans/gpu/sort/shapes.hpp"

namespace hipjit::sorting {

struct LevelBounds {
  std::int64_t partitions = 0;
  std::int64_t buckets = 0;
  std::int64_t tiles = 0;
  std::int64_t chunks = 0;
  int tiles_per_chunk = 1;
};

struct Levels {
  /// Where each array lies in the scratch memory.
  struct Arrays {
    std::size_t keys, values, counters, leaves, tiles, chunk_owners, offsets, splitters, windows;
    std::array<std::size_t, 2> partitions;  ///< Of the even and the odd levels.
  };

  /// `other_bytes` of scratch memory are taken besides, and count against the same promise.
  Levels(const Problem& problem, const Shapes& shapes, std::size_t other_bytes);

  TileConfig leaf;
  SplitConfig scatter;
  SplitConfig counter;
  SampleConfig sampler = {};
  Fanout fanout = {};
  int oversampling = 0;

  int count = 0;
  std::array<LevelBounds, k_max_levels> bounds;
  std::int64_t most_leaves = 0;
  int window_width = 0;
  std::int64_t windows = 0;

  ScratchLayout scratch;
  Arrays arrays = {};

 private:
  void choose_fanout(const Problem& problem, const Shapes& shapes, int max_buckets);
  void bound(const Ranges& ranges, int resident_counters);
  void lay_out(const Problem& problem);
};

}  // namespace hipjit::sorting

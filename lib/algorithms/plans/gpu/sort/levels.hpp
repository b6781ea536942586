// How many levels a sort of long segments takes, and the most that each can need, whatever the
// data. kernels/sort/work.hpp gives the outline.
#pragma once

#include <array>

#include "algorithms/plans/sort/shapes.hpp"

namespace hipjit::sorting {

struct LevelBounds {
  std::int64_t partitions = 0;
  std::int64_t buckets = 0;
  std::int64_t tiles = 0;
  std::int64_t chunks = 0;
  int tiles_per_chunk = 1;
};

/// Where each array lies in the scratch memory.
struct Places {
  std::size_t keys, values, counters, leaves, tiles, chunk_owners, offsets, splitters, windows;
  std::array<std::size_t, 2> partitions;  ///< Of the even and the odd levels.
};

struct Levels {
  Levels(const Problem& problem, const Shapes& all_shapes);

  const Type& offset_type;
  PartitionShapes shapes;
  Shape sampler;
  work::Fanout fanout = {};
  int oversampling = 0;

  int count = 0;
  std::array<LevelBounds, work::k_max_levels> bounds;
  std::int64_t most_leaves = 0;
  int window_width = 0;
  std::int64_t windows = 0;

  ScratchLayout scratch;
  Places places = {};

 private:
  void choose_fanout(const Problem& problem, const Shapes& all_shapes, int max_buckets);
  void bound(const Ranges& ranges, int resident_counters);
  void lay_out(const Problem& problem, std::size_t splitter_size);
};

}  // namespace hipjit::sorting

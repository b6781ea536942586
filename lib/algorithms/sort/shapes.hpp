// Block shapes for the kernels of a device sort: the tuning's, cut down to fit shared memory.
//
// The sizes here bound those of the kernels' structs, which each kernel asserts.
#pragma once

#include "algorithms/sort/problem.hpp"

namespace hipjit::sorting {

struct Shape {
  int threads = 0;
  int items = 0;  ///< For each thread.
  int resident_blocks = 1;
  int shared_bytes = 0;

  int tile() const { return threads * items; }
  KernelSpec kernel(const KernelTemplate& source) const;
};

/// The kernels of one level.
struct LevelShapes {
  Shape sample;
  Shape count;
  Shape scatter;
  int max_buckets = 0;
};

/// For sorting on chip: many blocks at once, or the widest block that the chip holds.
Shape leaf_shape(const Call& call, const Problem& problem);
Shape wide_shape(const Call& call, const Problem& problem);

LevelShapes level_shapes(const Call& call, const Problem& problem, const Shape& leaf,
                         std::size_t offset_size);

const Tuning& sort_tuning(const Call& call, const Problem& problem);

}  // namespace hipjit::sorting

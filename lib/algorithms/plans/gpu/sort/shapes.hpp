// Block shapes for the kernels of a device sort: the tuning's, cut down to fit shared memory.
//
// The sizes here bound those of the kernels' structs, which each kernel asserts.
#pragma once

#include <optional>

#include "algorithms/plans/sort/problem.hpp"

namespace hipjit::sorting {

struct Shape {
  int threads = 0;
  int items = 0;  ///< For each thread.
  int resident_blocks = 1;
  int shared_bytes = 0;

  int tile() const { return threads * items; }
};

/// The kernels that split segments, and the one that finishes them.
struct PartitionShapes {
  Shape leaf;
  Shape count;
  Shape scatter;
  int max_buckets = 0;
};

class Shapes {
 public:
  Shapes(const Call& call, const Problem& problem);

  const Tuning& tuning() const { return m_tuning; }
  /// True also for some orders that turn out to have none.
  bool has_prefix() const { return m_has_prefix; }
  /// An upper bound.
  int splitter_size() const;

  /// For rows that one block can sort.
  std::optional<Shape> on_chip() const;
  /// For a single range that a few blocks can sort as runs.
  std::optional<Shape> run() const;
  PartitionShapes partition(std::size_t offset_size) const;
  /// For about that many samples. `is_alone` if only one partition is ever sampled.
  Shape sampler(const PartitionShapes& shapes, int samples, bool is_alone) const;

  KernelSpec kernel(const KernelTemplate& source, const Shape& shape) const;
  /// How many such blocks the chip runs at once.
  int resident_blocks(const Shape& shape) const;

 private:
  Shape small_leaf() const;
  Shape leaf() const;
  Shape tile_sort(const Shape& wanted) const;
  template <class Bytes>
  Shape fitted(Shape shape, int step, const Bytes& bytes_for) const;

  const DeviceProperties& m_device;
  const Problem& m_problem;
  const bool m_has_prefix;
  const Tuning& m_tuning;
  const int m_key;
  const int m_value;
};

}  // namespace hipjit::sorting

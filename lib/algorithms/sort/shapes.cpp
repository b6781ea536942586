#include "algorithms/sort/shapes.hpp"

#include <algorithm>
#include <bit>

namespace hipjit::sorting {
namespace {

/// Covers flags, totals for each wave, and padding.
constexpr int k_small_fields = 1024;

int size_of(const Column& column) { return static_cast<int>(column.item_size()); }

/// True also for some orders that turn out to have none.
bool has_prefix(const Problem& problem) {
  const Operand& compare = problem.compare;
  return compare.is(Role::builtin, "less") || compare.is(Role::builtin, "greater") ||
         compare.is(Role::apply, "by");
}

int tile_sort_bytes(const Problem& problem, const Shape& shape) {
  const int tile = shape.tile();
  const int bins = has_prefix(problem) ? 4 * shape.threads * ((shape.items + 3) / 4 * 4) : 0;
  const int entries = has_prefix(problem) ? 8 * tile : 0;
  const int merging = (problem.values.type ? 2 * tile : 0) + 2 * shape.threads;
  const int bit_maps = tile / 8 + tile / 4;
  return size_of(problem.keys) * tile + std::max(bins, size_of(problem.values) * tile) +
         std::max(entries, merging) + bit_maps + k_small_fields;
}

/// Takes items from each thread, `step` at a time, and then threads, until the block fits.
template <class Bytes>
Shape fitted(const Call& call, Shape shape, int step, const Bytes& bytes_for) {
  const DeviceProperties& device = call.properties();
  constexpr std::size_t k_reserved = 1024;  // By the driver, for each block.
  std::size_t room = device.shared_memory_per_block;
  if (shape.resident_blocks > 1) {
    room = std::min(room,
                    device.shared_memory_per_multiprocessor / shape.resident_blocks - k_reserved);
  }
  while (static_cast<std::size_t>(shape.shared_bytes = bytes_for(shape)) > room &&
         shape.tile() > 64) {
    if (shape.items > step + 1 || (shape.items > step && shape.threads <= 64)) {
      shape.items -= step;
    } else {
      shape.threads /= 2;
    }
  }
  return shape;
}

Shape fitted_tile_sort(const Call& call, const Problem& problem, const Shape& wanted) {
  return fitted(call, wanted, 2,
                [&](const Shape& shape) { return tile_sort_bytes(problem, shape); });
}

}  // namespace

KernelSpec Shape::kernel(const KernelTemplate& source) const {
  KernelSpec result(source, threads);
  result.set("items", items)
      .set("shared_bytes", shared_bytes)
      .set("resident_blocks", resident_blocks);
  return result;
}

const Tuning& sort_tuning(const Call& call, const Problem& problem) {
  return call.tuning(has_prefix(problem) ? "radix_sort" : "comparison_sort", problem.record_size());
}

Shape leaf_shape(const Call& call, const Problem& problem) {
  const Tuning& tuning = sort_tuning(call, problem);
  return fitted_tile_sort(call, problem,
                          {tuning["leaf_threads"], tuning["leaf_items"], tuning["leaf_blocks"]});
}

Shape wide_shape(const Call& call, const Problem& problem) {
  const Tuning& tuning = sort_tuning(call, problem);
  Shape shape = fitted_tile_sort(call, problem, {tuning["wide_threads"], tuning["wide_items"]});
  // A second size class, since empty slots take nearly as long as full ones.
  const int half = shape.items / 2 | 1;
  if (problem.ranges.row_length > shape.threads * half) return shape;
  return fitted_tile_sort(call, problem, {shape.threads, half});
}

LevelShapes level_shapes(const Call& call, const Problem& problem, const Shape& leaf,
                         std::size_t offset_size) {
  const Tuning& tuning = sort_tuning(call, problem);
  const int key = size_of(problem.keys);
  const int record = key + size_of(problem.values);
  const int offset = static_cast<int>(offset_size);
  const int wave = static_cast<int>(call.properties().wave_size);
  const int most_buckets = tuning["max_buckets"];
  // A tile's offsets take at most a sixteenth of the memory that its items do.
  const auto buckets_for = [&](const Shape& shape) {
    const int affordable = std::max(shape.tile() * record / (16 * offset), 16);
    return static_cast<int>(std::bit_floor<unsigned>(
        std::min({most_buckets, shape.threads, affordable, leaf.tile() / 4})));
  };

  LevelShapes shapes;
  shapes.scatter =
      fitted(call, {tuning["tile_threads"], tuning["tile_items"], tuning["scatter_blocks"]}, 1,
             [&](const Shape& shape) {
               const int buckets = buckets_for(shape);
               const int words = std::max(shape.tile(), shape.threads / wave * buckets);
               return record * shape.tile() + 4 * words + (offset + key) * buckets + k_small_fields;
             });
  shapes.max_buckets = buckets_for(shapes.scatter);

  shapes.count = shapes.scatter;
  shapes.count.resident_blocks = tuning["count_blocks"];
  shapes.count.shared_bytes =
      (key + 4) * shapes.max_buckets + offset * shapes.count.threads + k_small_fields;

  shapes.sample = fitted(call, {leaf.threads, leaf.items}, 2, [&](const Shape& shape) {
    return key * shape.tile() + 2 * shape.threads + 4 * shapes.max_buckets + k_small_fields;
  });
  return shapes;
}

}  // namespace hipjit::sorting

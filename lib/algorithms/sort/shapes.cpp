#include "algorithms/sort/shapes.hpp"

#include <algorithm>
#include <bit>

namespace hipjit::sorting {
namespace {

/// Covers flags, totals for each wave, and padding.
constexpr int k_small_fields = 1024;

int size_of(const Column& column) { return static_cast<int>(column.item_size()); }

bool is_built_in_order(const Operand& compare) {
  return compare.is(Role::builtin, "less") || compare.is(Role::builtin, "greater");
}

/// An upper bound; 0 for a comparator.
int prefix_size(const Problem& problem) {
  if (is_built_in_order(problem.compare)) {
    return problem.items.empty() && problem.keys.type->size <= 4 ? 4 : 8;
  }
  return problem.compare.is(Role::apply, "by") ? 8 : 0;
}

/// Whether equivalent items are certain to have the same bits.
bool hides_ties(const Problem& problem) {
  const Type& key = *problem.keys.type;
  const Type* compared = problem.compare.root().type;
  return is_built_in_order(problem.compare) && (!compared || compared == &key) &&
         is_integer(key) && key.size <= 8 && !problem.values.type && problem.items.empty();
}

int tile_sort_bytes(const Problem& problem, const Shape& shape) {
  const int prefix = prefix_size(problem);
  int item = static_cast<int>(problem.record_size());
  if (hides_ties(problem)) {
    item = std::max(item, prefix);
  } else if (prefix != 0 || problem.values.type) {
    item += prefix + 2;
  }
  const int bins = prefix == 0 ? 0 : shape.threads * ((shape.items + 3) / 4 * 4);
  const int segment_bounds = shape.tile() / 4;
  return item * shape.tile() + 4 * bins + 2 * shape.threads + segment_bounds + k_small_fields;
}

/// Takes items from each thread, `step` at a time, and then threads, until the block fits.
template <class Bytes>
Shape fitted(const Call& call, Shape shape, int step, const Bytes& bytes_for) {
  const DeviceProperties& device = call.properties();
  constexpr std::size_t k_reserved = 1024;  // By the driver, for each block.
  std::size_t room = device.shared_memory_per_block;
  if (shape.resident_blocks > 1) {
    room = std::min(room, device.shared_memory_per_multiprocessor / shape.resident_blocks - k_reserved);
  }
  while (static_cast<std::size_t>(shape.shared_bytes = bytes_for(shape)) > room && shape.tile() > 64) {
    if (shape.items > step + 1 || (shape.items > step && shape.threads <= 64)) {
      shape.items -= step;
    } else {
      shape.threads /= 2;
    }
  }
  return shape;
}

Shape fitted_tile_sort(const Call& call, const Problem& problem, const Shape& wanted) {
  return fitted(call, wanted, 2, [&](const Shape& shape) { return tile_sort_bytes(problem, shape); });
}

}  // namespace

Kernel Shape::kernel(const KernelTemplate& source) const {
  Kernel result(source, threads);
  result.set("items", items).set("shared_bytes", shared_bytes).set("resident_blocks", resident_blocks);
  return result;
}

const Tuning& sort_tuning(const Call& call, const Problem& problem) {
  return call.tuning(prefix_size(problem) != 0 ? "radix_sort" : "comparison_sort", problem.record_size());
}

Shape leaf_shape(const Call& call, const Problem& problem) {
  const Tuning& tuning = sort_tuning(call, problem);
  return fitted_tile_sort(call, problem, {tuning["leaf_threads"], tuning["leaf_items"], tuning["leaf_blocks"]});
}

Shape wide_shape(const Call& call, const Problem& problem) {
  const Tuning& tuning = sort_tuning(call, problem);
  Shape shape = fitted_tile_sort(call, problem, {tuning["wide_threads"], tuning["wide_items"]});
  // A second size class, since empty slots take nearly as long as full ones.
  const int half = shape.items / 2 | 1;
  if (problem.division.row_length > shape.threads * half) return shape;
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
    return static_cast<int>(std::bit_floor<unsigned>(std::min({most_buckets, shape.threads, affordable, leaf.tile() / 4})));
  };

  LevelShapes shapes;
  shapes.scatter = fitted(call, {tuning["tile_threads"], tuning["tile_items"], tuning["scatter_blocks"]}, 1, [&](const Shape& shape) {
    const int buckets = buckets_for(shape);
    const int words = std::max(shape.tile(), shape.threads / wave * buckets);
    return record * shape.tile() + 4 * words + (offset + key) * buckets + k_small_fields;
  });
  shapes.max_buckets = buckets_for(shapes.scatter);

  shapes.count = shapes.scatter;
  shapes.count.resident_blocks = tuning["count_blocks"];
  shapes.count.shared_bytes = (key + 4) * shapes.max_buckets + offset * shapes.count.threads + k_small_fields;

  shapes.sample = fitted(call, {leaf.threads, leaf.items}, 2, [&](const Shape& shape) {
    return key * shape.tile() + 2 * shape.threads + 4 * shapes.max_buckets + k_small_fields;
  });
  return shapes;
}

}  // namespace hipjit::sorting

#include "algorithms/plans/sort/shapes.hpp"

#include <algorithm>
#include <bit>

namespace hipjit::sorting {
namespace {

/// Covers flags, totals for each wave, and padding.
constexpr int k_small_fields = 768;

/// Up to this many items leave the chip mostly idle, so a sort takes as long as one block does.
/// That is shortest with few items for each thread.
constexpr std::int64_t k_small_sort = 80'000;
constexpr std::int64_t k_long_sort = 1 << 27;

/// Values count one byte more, so that a tuning can tell two halves from one key of their size.
std::size_t tuned_size(const Problem& problem) {
  return problem.record_size() + (problem.values.type ? 1 : 0);
}

}  // namespace

Shapes::Shapes(const Call& call, const Problem& problem)
    : m_device(call.properties()),
      m_problem(problem),
      m_has_prefix(problem.has_built_in_order() || problem.compare.is(adaptor::by)),
      m_tuning(call.tuning(m_has_prefix ? "radix_sort" : "comparison_sort", tuned_size(problem))),
      m_key(static_cast<int>(problem.keys.item_size())),
      m_value(static_cast<int>(problem.values.item_size())) {}

int Shapes::splitter_size() const {
  const bool has_narrow_prefix =
      m_problem.has_built_in_order() && m_problem.items.empty() && m_key <= 4;
  return m_has_prefix ? std::max(m_key, has_narrow_prefix ? 4 : 8) : m_key;
}

/// Takes items from each thread, `step` at a time, and then threads, until the block fits.
template <class Bytes>
Shape Shapes::fitted(Shape shape, int step, const Bytes& bytes_for) const {
  constexpr std::size_t k_reserved =
      1024;  // For each block, by the driver or the vendor's library.
  const std::size_t share = m_device.shared_memory_per_multiprocessor / shape.resident_blocks;
  const std::size_t room = std::min(m_device.shared_memory_per_block, share) - k_reserved;
  for (;;) {
    shape.shared_bytes = bytes_for(shape);
    if (static_cast<std::size_t>(shape.shared_bytes) <= room || shape.tile() <= 64) return shape;
    if (shape.items > step + 1 || (shape.items > step && shape.threads <= 64)) {
      shape.items -= step;
    } else {
      shape.threads /= 2;
    }
  }
}

Shape Shapes::tile_sort(const Shape& wanted) const {
  return fitted(wanted, 2, [&](const Shape& shape) {
    const int tile = shape.tile();
    const int bins = m_has_prefix ? 4 * shape.threads * ((shape.items + 3) / 4 * 4) : 0;
    const int entries = m_has_prefix ? 4 * tile : 0;
    const int merging =
        (m_value != 0 || m_key > work::k_largest_merged_key ? 2 * tile : 0) + 2 * shape.threads;
    const int segment_bounds = is_rows(m_problem.ranges) ? 0 : tile / 4;
    return m_key * tile + std::max(bins, m_value * tile) + std::max(entries, merging) +
           segment_bounds + k_small_fields;
  });
}

Shape Shapes::small_leaf() const { return tile_sort({m_tuning["small_threads"], 3}); }

Shape Shapes::leaf() const {
  return tile_sort({m_tuning["leaf_threads"], m_tuning["leaf_items"], m_tuning["leaf_blocks"]});
}

std::optional<Shape> Shapes::on_chip() const {
  const Ranges& ranges = m_problem.ranges;
  if (!is_rows(ranges)) return {};
  const auto holds_a_row = [&](const Shape& shape) { return ranges.row_length <= shape.tile(); };
  if (ranges.items <= k_small_sort) {
    const Shape small = small_leaf();
    if (holds_a_row(small)) return small;
  } else {
    // Small blocks overlap each other's waits best, but must be mostly full.
    const Shape narrow =
        tile_sort({m_tuning["row_threads"], m_tuning["row_items"], m_tuning["row_blocks"]});
    if (narrow.tile() % ranges.row_length <= narrow.tile() / 3) return narrow;
    const Shape usual = leaf();
    if (holds_a_row(usual)) return usual;
  }

  // Merging a long tile takes one block longer than it takes a few to sort runs.
  if (!m_has_prefix && ranges.row_length > 2 * small_leaf().tile() && run()) return {};

  // A few size classes, since empty slots take time too.
  const Shape widest = tile_sort({m_tuning["wide_threads"], m_tuning["wide_items"]});
  if (!holds_a_row(widest)) return {};
  int items = widest.items;
  while (items > 5 && holds_a_row({widest.threads, items / 2 | 1})) items = items / 2 | 1;
  return tile_sort({widest.threads, items});
}

std::optional<Shape> Shapes::run() const {
  const Ranges& ranges = m_problem.ranges;
  if (!is_rows(ranges) || ranges.count != 1) return {};
  // The comparisons grow with the square of the runs, so longer runs follow when there are many.
  const std::int64_t most_runs = m_tuning["most_runs"];
  for (const int threads : {m_tuning["short_run_threads"], m_tuning["small_threads"]}) {
    const Shape small = tile_sort({threads, 3});
    if (ranges.items <= std::min<std::int64_t>(most_runs * 2, 20) * small.tile()) return small;
  }
  const Shape wide = tile_sort({m_tuning["wide_threads"], m_tuning["run_items"]});
  if (ranges.items <= most_runs * wide.tile()) return wide;
  return {};
}

PartitionShapes Shapes::partition(std::size_t offset_size) const {
  const bool is_small = m_problem.ranges.items <= k_small_sort;
  const auto offset = static_cast<int>(offset_size);
  const auto wave = static_cast<int>(m_device.wave_size);
  const int splitter = splitter_size();

  PartitionShapes shapes = {.leaf = is_small ? small_leaf() : leaf()};
  const int most_buckets = std::min(m_tuning["max_buckets"], shapes.leaf.tile() / 3);
  const auto buckets_for = [&](const Shape& shape) {
    return static_cast<int>(std::bit_floor<unsigned>(std::min(most_buckets, shape.threads)));
  };
  Shape tile = {m_tuning["tile_threads"], m_tuning["tile_items"], m_tuning["scatter_blocks"]};
  // With the most buckets, memory is slow to take the short pieces that a usual tile gives each.
  const bool is_long = longest(m_problem.ranges) >= k_long_sort && is_rows(m_problem.ranges) &&
                       m_tuning["long_tile_items"] != 0;
  if (is_long) tile = {tile.threads, m_tuning["long_tile_items"]};
  if (is_small) tile = {std::min(tile.threads, 512), std::min(tile.items, 4)};
  shapes.scatter = fitted(tile, 1, [&](const Shape& shape) {
    const int buckets = buckets_for(shape);
    const int words = std::max(shape.tile(), shape.threads / wave * buckets);
    return (m_key + m_value) * shape.tile() + 4 * words + (offset + splitter) * buckets +
           k_small_fields;
  });
  shapes.max_buckets = buckets_for(shapes.scatter);

  shapes.count = shapes.scatter;
  if (!is_small && !is_long) shapes.count.resident_blocks = m_tuning["count_blocks"];
  shapes.count.shared_bytes =
      (splitter + 4) * shapes.max_buckets + 4 * offset * shapes.count.threads + k_small_fields;
  return shapes;
}

Shape Shapes::sampler(const PartitionShapes& shapes, int samples, bool is_alone) const {
  const Shape small = small_leaf();
  // Everything waits for the one block of a single split, which is quickest with the most threads.
  const Shape wide = {m_tuning["wide_threads"], 5};
  const Shape& like = samples <= small.tile()              ? small
                      : is_alone && samples <= wide.tile() ? wide
                                                           : shapes.leaf;
  const int item = splitter_size() + (splitter_size() > work::k_largest_merged_key ? 2 : 0);
  return fitted(
      {like.threads, like.items, like.threads <= 512 ? std::min(m_tuning["leaf_blocks"], 2) : 1}, 2,
      [&](const Shape& shape) {
        return item * shape.tile() + 2 * shape.threads + 4 * shapes.max_buckets + k_small_fields;
      });
}

KernelSpec Shapes::kernel(const KernelTemplate& source, const Shape& shape) const {
  KernelSpec result(source, shape.threads);
  result.set("items", shape.items);
  result.set("shared_bytes", shape.shared_bytes).set("resident_blocks", shape.resident_blocks);
  return result;
}

int Shapes::resident_blocks(const Shape& shape) const {
  return static_cast<int>(m_device.multiprocessors) * shape.resident_blocks;
}

}  // namespace hipjit::sorting

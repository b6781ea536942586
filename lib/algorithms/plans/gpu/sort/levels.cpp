#include "algorithms/plans/gpu/sort/levels.hpp"

#include <algorithm>

#include "support/error.hpp"

namespace hipjit::sorting {
namespace {

/// Keys of one or two bytes run out of values after as many levels, if those are wide enough.
int most_levels(const Problem& problem, std::int64_t max_buckets) {
  const std::size_t size = problem.keys.item_size();
  if (size <= 2 && problem.has_plain_keys()) {
    const std::int64_t values = std::int64_t{1} << (8 * size);
    if (values <= max_buckets) return 1;
    if (values < max_buckets * (max_buckets - 8)) return 2;
  }
  return k_max_levels + 1;
}

}  // namespace

Levels::Levels(const Problem& problem, const Shapes& shapes, std::size_t other_bytes)
    : leaf(shapes.leaf()),
      scatter(shapes.scatter()),
      counter(shapes.counter(scatter)),
      window_width(leaf.tile() * 7 / 8),
      windows(is_rows(problem.ranges) ? 0 : divide_up(problem.ranges.items, window_width)) {
  // Fewer buckets need smaller tables.
  for (int max_buckets = scatter.max_buckets();; max_buckets /= 2) {
    choose_fanout(problem, shapes, max_buckets);
    bound(problem.ranges, shapes.resident(counter));
    lay_out(problem);
    if (fits_beside_items(problem, scratch.size() - arrays.counters + other_bytes) ||
        max_buckets <= 64)
      break;
  }
  const bool may_widen = count > 1 || !is_rows(problem.ranges);
  const int buckets = fanout.buckets_for(longest(problem.ranges), count);
  sampler = shapes.sampler(scatter, (may_widen ? 2 * buckets : buckets) * oversampling,
                           !may_widen && problem.ranges.count == 1);
}

void Levels::choose_fanout(const Problem& problem, const Shapes& shapes, int max_buckets) {
  const std::int64_t items = problem.ranges.items;
  const int capacity = leaf.tile();
  const int full = capacity * shapes.tuning().leaf_percent / 100;
  fanout = {full, capacity, max_buckets};
  // A small sort takes small leaves, to use the whole chip. They need no careful sampling.
  // Counting finishes a leaf so quickly that more buckets cost more than they save. The
  // proportions here were set by timing on an H100.
  const int resident = shapes.resident(leaf);
  const int wanted_leaves =
      std::clamp(shapes.sizes().has_prefix ? resident * 2 / 3 : resident, 1, fanout.widest());
  fanout.leaf_size = static_cast<int>(std::clamp<std::int64_t>(
      divide_up(items, wanted_leaves), capacity * 3 / 8, std::max(full, capacity * 3 / 8)));
  oversampling = shapes.tuning().oversampling;
  if (2 * fanout.leaf_size <= capacity)
    oversampling = 5 * fanout.leaf_size <= 2 * capacity ? 10 : 14;
  count = std::min(fanout.levels_for(longest(problem.ranges)), most_levels(problem, max_buckets));
  // Each level evens out what the one before it left, and sees an evener distribution itself.
  if (count > 1) oversampling = static_cast<int>(divide_up(oversampling, 2));
  if (count > k_max_levels) {
    fail(ErrorKind::invalid_argument, "the sort's tuning has too few buckets for {} items", items);
  }
}

void Levels::bound(const Ranges& ranges, int resident_counters) {
  const std::int64_t full_tiles = ranges.items / scatter.tile();
  const std::int64_t tiles_per_block =
      std::max<std::int64_t>(divide_up(full_tiles, resident_counters), 1);
  most_leaves = windows + ranges.items / k_copied_piece;
  bounds = {};
  std::int64_t candidates = ranges.count;
  for (int depth = 0; depth < count; ++depth) {
    LevelBounds& level = bounds[depth];
    level.partitions = std::min(candidates, ranges.items / (fanout.leaf_capacity + 1));
    level.buckets = std::min(
        level.partitions * fanout.max_buckets,
        ranges.items / fanout.items_per_bucket() + level.partitions * Fanout::k_spare_buckets);
    // One block scans a partition's chunks, so a single partition takes as few as fill the chip.
    level.tiles_per_chunk = static_cast<int>(
        level.partitions == 1 ? std::min<std::int64_t>(tiles_per_block, 1 << 15)
                              : std::min<std::int64_t>(divide_up(tiles_per_block, 4), 8));
    level.tiles = full_tiles + level.partitions;
    level.chunks = full_tiles / level.tiles_per_chunk + level.partitions;
    candidates = level.buckets;
    most_leaves += level.buckets;
  }
}

void Levels::lay_out(const Problem& problem) {
  const auto most = [&](std::int64_t LevelBounds::* bound, int first = 0, int step = 1) {
    std::int64_t result = 0;
    for (int depth = first; depth < count; depth += step)
      result = std::max(result, bounds[depth].*bound);
    return result;
  };
  const std::int64_t items = problem.ranges.items;
  const std::int64_t buckets = most(&LevelBounds::buckets);
  const std::int64_t offsets =
      items / scatter.tile() * fanout.bucket_limit(longest(problem.ranges)) + 2 * buckets;
  scratch = {};
  arrays = {
      .keys = scratch.add(items, problem.keys.item_size()),
      .values = scratch.add(items, problem.values.item_size()),
      .counters = scratch.add(1, sizeof(Counters)),
      .leaves = scratch.add(most_leaves, sizeof(Leaf)),
      .tiles = scratch.add(most(&LevelBounds::tiles), sizeof(CountedTile)),
      .chunk_owners = scratch.add(most(&LevelBounds::chunks), sizeof(unsigned)),
      .offsets = scratch.add(offsets, scatter.offset_bytes),
      .splitters = scratch.add(2 * buckets, scatter.sizes.splitter),
      .windows = scratch.add(windows, sizeof(Window)),
      .partitions = {scratch.add(most(&LevelBounds::partitions, 0, 2), sizeof(Partition)),
                     scratch.add(most(&LevelBounds::partitions, 1, 2), sizeof(Partition))},
  };
}

}  // namespace hipjit::sorting

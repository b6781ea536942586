#include "algorithms/plans/gpu/sort/shapes.hpp"

#include <algorithm>

namespace hipjit::sorting {
namespace {

RecordSizes sizes_of(const Problem& problem) {
  const int key = problem.keys.item_size();
  const bool has_prefix = problem.has_built_in_order() || problem.compare.is(adaptor::by);
  const bool has_narrow_prefix = problem.has_built_in_order() && problem.items.empty() && key <= 4;
  return {.key = key,
          .value = problem.values.item_size(),
          .splitter = has_prefix ? std::max(key, has_narrow_prefix ? 4 : 8) : key,
          .has_prefix = has_prefix};
}

}  // namespace

Shapes::Shapes(const Call& call, const Problem& problem)
    : m_device(call.properties()),
      m_ranges(problem.ranges),
      m_sizes(sizes_of(problem)),
      m_tuning(m_sizes.has_prefix ? call.tuning<PrefixSortTuning>(tuned_size(problem))
                                  : call.tuning<ComparisonSortTuning>(tuned_size(problem))) {}

/// Up to this many items leave an H100 mostly idle, so a sort takes as long as one block does. That
/// is shortest with few items for each thread.
bool Shapes::is_small() const { return m_ranges.items <= 80'000; }

/// With the most buckets, memory is slow to take the short pieces that a usual tile gives each.
bool Shapes::has_long_tiles() const {
  return is_rows(m_ranges) && m_ranges.row_length >= 1 << 27 && m_tuning.long_tile_items != 0;
}

TileConfig Shapes::tile(int threads, int items, int resident_blocks) const {
  const auto layout = is_rows(m_ranges) ? TileLayout::one_segment : TileLayout::packed_segments;
  return fitted(TileConfig{threads, items, resident_blocks, m_sizes, layout}, 2, m_device);
}

TileConfig Shapes::leaf() const {
  if (is_small()) return small_tile();
  return tile(m_tuning.leaf_threads, m_tuning.leaf_items, m_tuning.leaf_blocks);
}

std::optional<TileConfig> Shapes::on_chip() const {
  if (!is_rows(m_ranges)) return {};
  const std::int64_t length = m_ranges.row_length;
  if (!is_small()) {
    // Small blocks overlap each other's waits best, but must be mostly full.
    const TileConfig narrow = tile(m_tuning.row_threads, m_tuning.row_items, m_tuning.row_blocks);
    if (narrow.tile() % length <= narrow.tile() / 3) return narrow;
  }
  if (const TileConfig usual = leaf(); length <= usual.tile()) return usual;

  // Merging a long tile takes one block longer than it takes a few to sort runs.
  if (!m_sizes.has_prefix && length > std::int64_t{2} * small_tile().tile() && runs()) return {};

  // A few size classes, since empty slots take time too.
  const TileConfig widest = tile(m_tuning.wide_threads, m_tuning.wide_items);
  if (length > widest.tile()) return {};
  int items = widest.items;
  while (items > 5 && length <= std::int64_t{widest.threads} * (items / 2 | 1))
    items = items / 2 | 1;
  return tile(widest.threads, items);
}

std::optional<TileConfig> Shapes::runs() const {
  if (!is_one_range(m_ranges)) return {};
  // The comparisons grow with the square of the runs, so longer runs follow when there are many.
  const std::int64_t most_runs = m_tuning.most_runs;
  for (const int threads : {m_tuning.short_run_threads, m_tuning.small_threads}) {
    const TileConfig small = tile(threads, 3);
    if (m_ranges.items <= std::min<std::int64_t>(most_runs * 2, 20) * small.tile()) return small;
  }
  const TileConfig wide = tile(m_tuning.wide_threads, m_tuning.run_items);
  if (m_ranges.items <= most_runs * wide.tile()) return wide;
  return {};
}

SplitConfig Shapes::scatter() const {
  SplitConfig config = {.threads = m_tuning.tile_threads,
                        .items = m_tuning.tile_items,
                        .resident_blocks = m_tuning.scatter_blocks,
                        .sizes = m_sizes,
                        .offset_bytes = longest(m_ranges) >> 32 == 0 ? 4 : 8,
                        .wave_size = static_cast<int>(m_device.wave_size),
                        .bucket_limit = std::min(m_tuning.max_buckets, leaf().tile() / 3),
                        .scatters = true};
  if (has_long_tiles() || is_small()) config.resident_blocks = 1;
  if (has_long_tiles()) config.items = m_tuning.long_tile_items;
  if (is_small()) {
    config.threads = std::min(config.threads, 512);
    config.items = std::min(config.items, 4);
  }
  return fitted(config, 1, m_device);
}

SplitConfig Shapes::counter(SplitConfig scatter) const {
  scatter.scatters = false;
  if (!is_small() && !has_long_tiles()) scatter.resident_blocks = m_tuning.count_blocks;
  return scatter;
}

SampleConfig Shapes::sampler(const SplitConfig& scatter, int samples, bool is_alone) const {
  // Everything waits for the one block of a single split, which is quickest with the most threads.
  const TileConfig wide = {.threads = m_tuning.wide_threads, .items = 5};
  const TileConfig like = samples <= small_tile().tile()       ? small_tile()
                          : is_alone && samples <= wide.tile() ? wide
                                                               : leaf();
  const SampleConfig config = {
      .threads = like.threads,
      .items = like.items,
      .resident_blocks = like.threads <= 512 ? std::min(m_tuning.leaf_blocks, 2) : 1,
      .splitter_bytes = m_sizes.splitter,
      .max_buckets = scatter.max_buckets(),
      .scattered_tile = scatter.tile()};
  return fitted(config, 2, m_device);
}

}  // namespace hipjit::sorting

// Plans a sort for a GPU. kernels/sort/work.hpp gives the outline.

#include <algorithm>
#include <array>
#include <optional>

#include "../../../kernels/sort/work.hpp"
#include "algorithms/sort/shapes.hpp"
#include "support/error.hpp"

namespace hipjit::sorting {
namespace {

namespace work = kernels::sort;

constexpr KernelTemplate k_sort_rows{"kernels/sort/finish.hpp", "sort::sort_rows"};
constexpr KernelTemplate k_sort_windows{"kernels/sort/finish.hpp", "sort::sort_windows"};
constexpr KernelTemplate k_sort_leaves{"kernels/sort/finish.hpp", "sort::sort_leaves"};
constexpr KernelTemplate k_find_windows{"kernels/sort/route.hpp", "sort::find_windows"};
constexpr KernelTemplate k_sample{"kernels/sort/sample.hpp", "sort::sample"};
constexpr KernelTemplate k_count{"kernels/sort/count.hpp", "sort::count"};
constexpr KernelTemplate k_scatter{"kernels/sort/scatter.hpp", "sort::scatter"};

Operand operand_of(const work::Queues& queues) {
  return work_operand("::hipjit::kernels::sort::Queues", queues);
}

std::optional<Shape> on_chip_shape(const Call& call, const Problem& problem) {
  if (!is_rows(problem.ranges)) return {};
  const Shape leaf = leaf_shape(call, problem);
  if (problem.ranges.row_length <= leaf.tile()) return leaf;
  const Shape wide = wide_shape(call, problem);
  if (problem.ranges.row_length <= wide.tile()) return wide;
  return {};
}

int resident_blocks(const Call& call, const Shape& shape) {
  return static_cast<int>(call.properties().multiprocessors) * shape.resident_blocks;
}

int lookahead(const Call& call, const Problem& problem, const Shape& shape) {
  return resident_blocks(call, shape) * sort_tuning(call, problem)["prefetch_percent"] / 100;
}

void enqueue_rows(Call& call, const Problem& problem, const Shape& shape) {
  const Ranges& ranges = problem.ranges;
  const auto length = static_cast<int>(ranges.row_length);
  const auto rows = static_cast<int>(std::min<std::int64_t>(shape.tile() / length, ranges.count));
  KernelSpec kernel = shape.kernel(k_sort_rows);
  kernel.set("packed", rows > 1)
      .pass(problem.records(nullptr, nullptr), ranges.items, length, rows * length,
            lookahead(call, problem, shape));
  call.launch(kernel, divide_up(ranges.count, rows), shape.shared_bytes);
}

/// Sorts segments that may be too long for the chip.
class PartitionPlan {
 public:
  PartitionPlan(Call& call, const Problem& problem)
      : m_call(call),
        m_problem(problem),
        m_ranges(problem.ranges),
        m_longest(longest(m_ranges)),
        m_offset(m_longest >> 32 == 0 ? type_of<std::uint32_t>() : type_of<std::uint64_t>()),
        m_leaf(leaf_shape(call, problem)),
        m_shapes(level_shapes(call, problem, m_leaf, m_offset.size)) {
    choose_fanout();
    bound_levels();
  }

  void* enqueue() {
    allocate();
    const Operand records = m_problem.records(m_scratch.at(m_keys), m_scratch.at(m_values));
    KernelSpec leaves = m_leaf.kernel(k_sort_leaves);
    leaves.pass(records, operand_of(queues(m_level_count)), lookahead(m_call, m_problem, m_leaf));
    const LevelKernels first = level_kernels(records, 0);

    if (is_rows(m_ranges)) {
      m_call.prepare({&leaves, &first.sample, &first.count, &first.scatter});
    } else {
      enqueue_windows(records, leaves, first);
    }
    enqueue_level(first, 0);
    for (int depth = 1; depth < m_level_count; ++depth)
      enqueue_level(level_kernels(records, depth), depth);

    const std::int64_t expected =
        m_ranges.items / m_fanout.leaf_size + m_levels[m_level_count - 1].partitions;
    m_call.launch(leaves, grid(std::min(m_most_leaves, expected), m_leaf), m_leaf.shared_bytes);
    return m_scratch.at(0);
  }

 private:
  /// The most that a level can need, whatever the data.
  struct LevelBounds {
    std::int64_t partitions = 0;
    std::int64_t buckets = 0;
    std::int64_t tiles = 0;
    std::int64_t chunks = 0;
    int tiles_per_chunk = 1;
  };

  struct LevelKernels {
    KernelSpec sample;
    KernelSpec count;
    KernelSpec scatter;
  };

  std::int64_t multiprocessors() const { return m_call.properties().multiprocessors; }
  int window_width() const { return m_leaf.tile() * 7 / 8; }
  std::int64_t windows() const {
    return is_rows(m_ranges) ? 0 : divide_up(m_ranges.items, window_width());
  }

  void choose_fanout() {
    const Tuning& tuning = sort_tuning(m_call, m_problem);
    const int full = m_leaf.tile() * tuning["leaf_percent"] / 100;
    // A small sort takes small leaves, to use the whole chip. They need no careful sampling.
    const auto leaf_size = static_cast<int>(
        std::clamp<std::int64_t>(m_ranges.items / multiprocessors(), full / 4, full));
    m_fanout = {leaf_size, m_leaf.tile(), m_shapes.max_buckets};
    m_oversampling = 2 * leaf_size <= full ? 8 : tuning["oversampling"];
    m_grid_depth = tuning["grid_depth"];
    m_level_count = m_fanout.levels_for(m_longest);
    if (m_level_count > work::k_max_levels) {
      fail(ErrorKind::invalid_argument, "the sort's tuning has too few buckets for {} items",
           m_longest);
    }
  }

  void bound_levels() {
    const std::int64_t items = m_ranges.items;
    const std::int64_t full_tiles = items / m_shapes.scatter.tile();
    const std::int64_t tiles_per_block =
        divide_up(full_tiles + 1, resident_blocks(m_call, m_shapes.count));
    m_most_leaves = windows() + items / work::k_copied_piece;
    std::int64_t candidates = m_ranges.count;
    for (int depth = 0; depth < m_level_count; ++depth) {
      LevelBounds& level = m_levels[depth];
      level.partitions = std::min(candidates, items / (m_leaf.tile() + 1));
      level.buckets = std::min(
          level.partitions * m_fanout.max_buckets,
          items / m_fanout.items_per_bucket() + level.partitions * work::Fanout::k_spare_buckets);
      // One block scans a partition's chunks, so a single partition takes as few as fill the chip.
      level.tiles_per_chunk = static_cast<int>(
          level.partitions == 1 ? std::min<std::int64_t>(tiles_per_block, 1 << 15)
                                : std::min<std::int64_t>(divide_up(tiles_per_block, 4), 8));
      level.tiles = full_tiles + level.partitions;
      level.chunks = full_tiles / level.tiles_per_chunk + level.partitions;
      m_most_leaves += candidates = level.buckets;
    }
  }

  void allocate() {
    const auto most = [&](std::int64_t LevelBounds::* bound) {
      return std::ranges::max(m_levels, {}, bound).*bound;
    };
    const std::int64_t buckets = most(&LevelBounds::buckets);
    const std::int64_t full_tiles = m_ranges.items / m_shapes.scatter.tile();
    m_keys = m_scratch.add(m_ranges.items, m_problem.keys.item_size());
    m_values = m_scratch.add(m_ranges.items, m_problem.values.item_size());
    m_counters = m_scratch.add(1, sizeof(work::Counters));
    m_leaves = m_scratch.add(m_most_leaves, sizeof(work::Leaf));
    for (std::size_t& place : m_partitions)
      place = m_scratch.add(most(&LevelBounds::partitions), sizeof(work::Partition));
    m_tiles = m_scratch.add(most(&LevelBounds::tiles), sizeof(work::CountedTile));
    m_chunk_owners = m_scratch.add(most(&LevelBounds::chunks), sizeof(unsigned));
    m_offsets =
        m_scratch.add(full_tiles * m_fanout.bucket_limit(m_longest) + 2 * buckets, m_offset.size);
    m_splitters = m_scratch.add(2 * buckets, m_problem.keys.item_size());
    m_windows = m_scratch.add(windows(), sizeof(work::Window));
    m_scratch.allocate(m_call, m_problem.reused_bytes);
  }

  work::Partition* partitions(int depth) const {
    return depth < m_level_count ? m_scratch.at<work::Partition>(m_partitions[depth % 2]) : nullptr;
  }

  work::Queues queues(int depth) const {
    return {m_scratch.at<work::Counters>(m_counters), m_scratch.at<work::Leaf>(m_leaves),
            partitions(depth), depth, m_leaf.tile()};
  }

  LevelKernels level_kernels(const Operand& records, int depth) const {
    const work::Level level = {
        .next = queues(depth + 1),
        .partitions = partitions(depth),
        .tiles = m_scratch.at<work::CountedTile>(m_tiles),
        .chunk_owners = m_scratch.at<unsigned>(m_chunk_owners),
        .offsets = m_scratch.at(m_offsets),
        .splitters = m_scratch.at(m_splitters),
        .rows = depth == 0 && is_rows(m_ranges) ? m_ranges.count : 0,
        .row_length = m_ranges.row_length,
        .wanted = m_problem.wanted,
        .fanout = m_fanout,
        .depth = depth,
        .levels_left = m_level_count - depth,
        .tiles_per_chunk = m_levels[depth].tiles_per_chunk,
        .lookahead = lookahead(m_call, m_problem, m_shapes.scatter),
        .oversampling = m_oversampling,
    };
    const Operand argument = work_operand("::hipjit::kernels::sort::Level", level);
    LevelKernels result = {m_shapes.sample.kernel(k_sample), m_shapes.count.kernel(k_count),
                           m_shapes.scatter.kernel(k_scatter)};
    for (KernelSpec* kernel : {&result.sample, &result.count, &result.scatter}) {
      kernel->set("tile", m_shapes.scatter.tile())
          .set("max_buckets", m_fanout.max_buckets)
          .set("Offset", m_offset);
      kernel->pass(records, argument);
    }
    return result;
  }

  /// Blocks loop over their work. Segments may leave none at all, so they get few blocks.
  std::int64_t grid(std::int64_t work_items, const Shape& shape) const {
    return std::min(work_items, std::int64_t{resident_blocks(m_call, shape)} *
                                    (is_rows(m_ranges) ? m_grid_depth : std::min(m_grid_depth, 4)));
  }

  void enqueue_level(const LevelKernels& kernels, int depth) {
    const LevelBounds& level = m_levels[depth];
    m_call.launch(kernels.sample, grid(level.partitions, m_shapes.sample),
                  m_shapes.sample.shared_bytes);
    m_call.launch(kernels.count, grid(level.chunks, m_shapes.count), m_shapes.count.shared_bytes);
    m_call.launch(kernels.scatter, grid(level.tiles, m_shapes.scatter),
                  m_shapes.scatter.shared_bytes);
  }

  /// Sorts the short segments, and lists the others.
  void enqueue_windows(const Operand& records, const KernelSpec& leaves,
                       const LevelKernels& first) {
    constexpr int k_threads = 64;
    const Operand segments = segments_operand(m_ranges);
    void* const listed = m_scratch.at(m_windows);
    KernelSpec find(k_find_windows, k_threads);
    find.pass(segments, window_width(), m_problem.wanted, listed, operand_of(queues(0)));
    KernelSpec sort = m_leaf.kernel(k_sort_windows);
    sort.pass(records, segments, listed);
    m_call.prepare({&leaves, &sort, &first.sample, &first.count, &first.scatter, &find});

    m_call.zero(m_scratch.at(m_counters), sizeof(work::Counters));
    m_call.launch(find, divide_up(windows(), k_threads));
    m_call.launch(sort, windows(), m_leaf.shared_bytes);
  }

  Call& m_call;
  const Problem& m_problem;
  const Ranges& m_ranges;
  const std::int64_t m_longest;  ///< The most items that one segment can have.
  const Type& m_offset;
  const Shape m_leaf;
  const LevelShapes m_shapes;

  work::Fanout m_fanout = {};
  int m_oversampling = 0;
  int m_grid_depth = 0;  ///< The most blocks to launch, as a multiple of those that run at once.
  int m_level_count = 0;
  std::array<LevelBounds, work::k_max_levels> m_levels;
  std::int64_t m_most_leaves = 0;

  ScratchLayout m_scratch;
  std::size_t m_keys = 0, m_values = 0, m_counters = 0, m_leaves = 0, m_tiles = 0,
              m_chunk_owners = 0, m_offsets = 0, m_splitters = 0, m_windows = 0;
  std::array<std::size_t, 2> m_partitions = {};
};

}  // namespace

bool sorts_on_chip(const Call& call, const Problem& problem) {
  return !call.is_host_shaped() && on_chip_shape(call, problem);
}

void* enqueue_device_sort(Call& call, const Problem& problem) {
  const std::optional<Shape> shape = on_chip_shape(call, problem);
  if (!shape) return PartitionPlan(call, problem).enqueue();
  void* const reused = problem.reused_bytes != 0 ? call.scratch(problem.reused_bytes) : nullptr;
  enqueue_rows(call, problem, *shape);
  return reused;
}

}  // namespace hipjit::sorting

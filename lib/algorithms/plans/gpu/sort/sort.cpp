// Launches a sort on a GPU: one kernel for rows that fit on chip, two for one short range, and
// otherwise levels and leaves.

#include <algorithm>

#include "algorithms/plans/sort/levels.hpp"

namespace hipjit::sorting {
namespace {

constexpr KernelTemplate k_sort_rows{"kernels/gpu/sort/finish.hpp", "sort::sort_rows"};
constexpr KernelTemplate k_sort_windows{"kernels/gpu/sort/finish.hpp", "sort::sort_windows",
                                        Start::early};
constexpr KernelTemplate k_sort_leaves{"kernels/gpu/sort/finish.hpp", "sort::sort_leaves",
                                       Start::early};
constexpr KernelTemplate k_sort_runs{"kernels/gpu/sort/runs.hpp", "sort::sort_runs"};
constexpr KernelTemplate k_merge_runs{"kernels/gpu/sort/runs.hpp", "sort::merge_runs",
                                      Start::early};
constexpr KernelTemplate k_find_windows{"kernels/gpu/sort/partition/route.hpp",
                                        "sort::find_windows"};
constexpr KernelTemplate k_sample{"kernels/gpu/sort/partition/sample.hpp", "sort::sample",
                                  Start::early};
constexpr KernelTemplate k_count{"kernels/gpu/sort/partition/count.hpp", "sort::count",
                                 Start::early};
constexpr KernelTemplate k_scatter{"kernels/gpu/sort/partition/scatter.hpp", "sort::scatter",
                                   Start::early};

Operand operand_of(const work::Queues& queues) {
  return work_operand("::hipjit::kernels::sort::Queues", queues);
}

int lookahead(const Shapes& shapes, const Shape& shape, const char* percent) {
  return shapes.resident_blocks(shape) * shapes.tuning()[percent] / 100;
}

void enqueue_rows(Call& call, const Problem& problem, const Shapes& shapes, const Shape& shape) {
  const Ranges& ranges = problem.ranges;
  const auto length = static_cast<int>(ranges.row_length);
  const auto rows = static_cast<int>(std::min<std::int64_t>(shape.tile() / length, ranges.count));
  KernelSpec kernel = shapes.kernel(k_sort_rows, shape);
  kernel.set("packed", rows > 1);
  kernel.pass(problem.records(nullptr, nullptr), ranges.items, length, rows * length,
              lookahead(shapes, shape, "row_prefetch"));
  call.launch(kernel, divide_up(ranges.count, rows), shape.shared_bytes);
}

void* enqueue_runs(Call& call, const Problem& problem, const Shapes& shapes, const Shape& shape) {
  constexpr int k_waves = 4;
  const auto count = static_cast<int>(problem.ranges.items);
  const auto wave = static_cast<int>(call.properties().wave_size);
  ScratchLayout scratch;
  const std::size_t keys = scratch.add(count, problem.keys.item_size());
  const std::size_t values = scratch.add(count, problem.values.item_size());
  const std::size_t claims = scratch.add(divide_up(count, 32), sizeof(unsigned));
  scratch.allocate(call, problem.reused_bytes);

  KernelSpec sort = shapes.kernel(k_sort_runs, shape);
  KernelSpec merge(k_merge_runs, k_waves * wave);
  merge.set("run", shape.tile());
  const Operand records = problem.records(scratch.at(keys), scratch.at(values));
  for (KernelSpec* kernel : {&sort, &merge})
    kernel->pass(records, count, scratch.at<unsigned>(claims));
  call.prepare({&sort, &merge});
  call.launch(sort, divide_up(count, shape.tile()), shape.shared_bytes);
  call.launch(merge, divide_up(count, wave));
  return scratch.at(keys);
}

/// Sorts segments that may be too long for the chip.
class PartitionSort {
 public:
  PartitionSort(Call& call, const Problem& problem, const Shapes& shapes)
      : m_call(call), m_problem(problem), m_shapes(shapes), m_levels(problem, shapes) {}

  void* enqueue() {
    m_levels.scratch.allocate(m_call, m_problem.reused_bytes);
    const Operand records = m_problem.records(at(&Places::keys), at(&Places::values));
    const Shape& leaf = m_levels.shapes.leaf;
    KernelSpec leaves = kernel_for(k_sort_leaves, leaf);
    leaves.pass(records, operand_of(queues(m_levels.count)),
                lookahead(m_shapes, leaf, "leaf_prefetch"));
    const LevelKernels first = level_kernels(records, 0);

    if (is_rows(m_problem.ranges)) {
      m_call.prepare({&leaves, &first.scatter, &first.sample, &first.count});
    } else {
      enqueue_windows(records, leaves, first);
    }
    enqueue_level(first, 0);
    for (int depth = 1; depth < m_levels.count; ++depth)
      enqueue_level(level_kernels(records, depth), depth);
    const std::int64_t expected = m_problem.ranges.items / m_levels.fanout.leaf_size +
                                  m_levels.bounds[m_levels.count - 1].partitions;
    launch(leaves, leaf, std::min(m_levels.most_leaves, expected));
    return at(&Places::keys);
  }

 private:
  struct LevelKernels {
    KernelSpec sample;
    KernelSpec count;
    KernelSpec scatter;
  };

  template <class T = void>
  T* at(std::size_t Places::* place) const {
    return m_levels.scratch.at<T>(m_levels.places.*place);
  }

  /// Blocks that start early crowd onto the units that are free first. That costs more than it
  /// saves in a long sort, and in one whose only level fills the chip.
  KernelSpec kernel_for(KernelTemplate source, const Shape& shape) const {
    constexpr std::int64_t k_least_items_in_turn = 1 << 25;
    const bool fills_chip = 2 * m_levels.bounds[0].tiles > m_call.properties().multiprocessors;
    if (m_problem.ranges.items >= k_least_items_in_turn || (m_levels.count == 1 && fills_chip))
      source.start = Start::in_turn;
    return m_shapes.kernel(source, shape);
  }

  work::Partition* partitions(int depth) const {
    if (depth == m_levels.count) return nullptr;
    return m_levels.scratch.at<work::Partition>(m_levels.places.partitions[depth % 2]);
  }

  work::Queues queues(int depth) const {
    return {at<work::Counters>(&Places::counters), at<work::Leaf>(&Places::leaves),
            partitions(depth), depth, m_levels.fanout.leaf_capacity};
  }

  LevelKernels level_kernels(const Operand& records, int depth) const {
    const PartitionShapes& shapes = m_levels.shapes;
    const work::Level level = {
        .next = queues(depth + 1),
        .partitions = partitions(depth),
        .tiles = at<work::CountedTile>(&Places::tiles),
        .chunk_owners = at<unsigned>(&Places::chunk_owners),
        .offsets = at(&Places::offsets),
        .splitters = at(&Places::splitters),
        .rows = depth == 0 && is_rows(m_problem.ranges) ? m_problem.ranges.count : 0,
        .row_length = m_problem.ranges.row_length,
        .wanted = m_problem.wanted,
        .fanout = m_levels.fanout,
        .depth = depth,
        .levels_left = m_levels.count - depth,
        .tiles_per_chunk = m_levels.bounds[depth].tiles_per_chunk,
        .lookahead = lookahead(m_shapes, shapes.scatter, "tile_prefetch"),
        .oversampling = m_levels.oversampling,
    };
    const Operand argument = work_operand("::hipjit::kernels::sort::Level", level);
    LevelKernels result = {kernel_for(k_sample, m_levels.sampler),
                           kernel_for(k_count, shapes.count),
                           kernel_for(k_scatter, shapes.scatter)};

    for (KernelSpec* kernel : {&result.sample, &result.count, &result.scatter}) {
      kernel->set("tile", shapes.scatter.tile())
          .set("max_buckets", shapes.max_buckets)
          .set("Offset", m_levels.offset_type);
      kernel->pass(records, argument);
    }
    return result;
  }

  /// Blocks loop over their work, but a block for each piece is faster: neighbouring tiles then
  /// write at nearly the same time. Segments may leave no work at all, so they get fewer.
  void launch(const KernelSpec& kernel, const Shape& shape, std::int64_t pieces) {
    const std::int64_t most = is_rows(m_problem.ranges) ? 1 << 21
                                                        : m_shapes.resident_blocks(shape) *
                                                              m_shapes.tuning()["segment_waves"];
    m_call.launch(kernel, std::min(pieces, most), shape.shared_bytes);
  }

  void enqueue_level(const LevelKernels& kernels, int depth) {
    const LevelBounds& level = m_levels.bounds[depth];
    launch(kernels.sample, m_levels.sampler, level.partitions);
    launch(kernels.count, m_levels.shapes.count, level.chunks);
    launch(kernels.scatter, m_levels.shapes.scatter, level.tiles);
  }

  /// Sorts the short segments, and lists the others.
  void enqueue_windows(const Operand& records, const KernelSpec& leaves,
                       const LevelKernels& first) {
    constexpr int k_threads = 64;
    const Operand segments = segments_operand(m_problem.ranges);
    KernelSpec find(k_find_windows, k_threads);
    find.pass(segments, m_levels.window_width, m_problem.wanted, at(&Places::windows),
              operand_of(queues(0)));
    KernelSpec sort = kernel_for(k_sort_windows, m_levels.shapes.leaf);
    sort.pass(records, segments, at(&Places::windows));
    m_call.prepare({&leaves, &sort, &first.scatter, &first.sample, &first.count, &find});

    m_call.zero(at(&Places::counters), sizeof(work::Counters));
    m_call.launch(find, divide_up(m_levels.windows, k_threads));
    m_call.launch(sort, m_levels.windows, m_levels.shapes.leaf.shared_bytes);
  }

  Call& m_call;
  const Problem& m_problem;
  const Shapes& m_shapes;
  Levels m_levels;
};

}  // namespace

bool sorts_on_chip(const Call& call, const Problem& problem) {
  return !call.is_host_shaped() && Shapes(call, problem).on_chip();
}

void* enqueue_device_sort(Call& call, const Problem& problem) {
  const Shapes shapes(call, problem);
  const std::optional<Shape> shape = shapes.on_chip();
  if (!shape) {
    const std::optional<Shape> run = shapes.run();
    return run ? enqueue_runs(call, problem, shapes, *run)
               : PartitionSort(call, problem, shapes).enqueue();
  }
  void* const reused = call.scratch(problem.reused_bytes);
  enqueue_rows(call, problem, shapes, *shape);
  return reused;
}

}  // namespace hipjit::sorting

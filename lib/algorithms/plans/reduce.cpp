#include "algorithms/plans/reduce.hpp"

#include <hipjit/reduce.hpp>

#include <algorithm>
#include <bit>
#include <numeric>

#include "algorithms/plans/map.hpp"

namespace hipjit {
namespace {

constexpr KernelTemplate k_short_rows{"kernels/gpu/reduce.hpp", "reduce_short_rows"};
constexpr KernelTemplate k_long_rows{"kernels/gpu/reduce.hpp", "reduce_long_rows"};
constexpr KernelTemplate k_segments{"kernels/gpu/reduce_segments.hpp", "reduce_segments"};
constexpr KernelTemplate k_join{"kernels/gpu/reduce_segments.hpp", "join_segments", Start::early};

/// The work that is worth waking a CPU thread for. It fixes the order of operations, so it must not
/// depend on the number of threads.
constexpr std::int64_t k_host_block_items = 1 << 16;

/// A segment costs as much as this many of its items. A multiple of every run, so that a wave that
/// takes over a segment starts on a wide access.
constexpr int k_segment_cost = 16;

constexpr std::int64_t k_least_stretch = 1024;

class Reduction {
 public:
  Reduction(Call& call, const Operand& input, const Ranges& ranges, const Reducer& reducer,
            const Operand& output)
      : m_call(call),
        m_input(input),
        m_ranges(ranges),
        m_reducer(reducer),
        m_output(output),
        m_bytes(item_bytes(input)),
        m_wave_size(call.is_host_shaped() ? 1 : static_cast<int>(call.properties().wave_size)) {}

  void rows() const {
    // A small accumulator beside a narrow item, such as a position, takes no room in a load.
    const Tuning& tuning = m_call.tuning(
        "reduce", std::max(m_bytes.total, m_reducer.type->size > 16 ? m_reducer.type->size : 0));
    const std::int64_t tile = m_call.is_host_shaped()
                                  ? k_host_block_items
                                  : std::int64_t{tuning["threads"]} * run() * tuning["runs"];
    const bool fills_device =
        m_ranges.count >= 16 * std::int64_t{m_call.properties().multiprocessors} &&
        !m_call.is_host_shaped();
    if (m_ranges.count > 1 && m_ranges.row_length < (fills_device ? 2 * tile : tile / 2)) {
      short_rows(tuning);
    } else {
      long_rows(tuning, tile);
    }
  }

  void segments() const {
    const Tuning& tuning =
        m_call.tuning("reduce_segments", std::max(m_bytes.total, m_reducer.type->size));
    const std::int64_t line = m_ranges.items + k_segment_cost * m_ranges.count;
    const std::int64_t wanted =
        std::int64_t{tuning["waves_per_unit"]} * m_call.properties().multiprocessors;
    const std::int64_t length = m_call.is_host_shaped()
                                    ? k_host_block_items
                                    : divide_up(line, wanted * k_least_stretch) * k_least_stretch;
    const std::int64_t stretches = divide_up(line, length);
    void* const parts =
        m_call.buffer(*m_reducer.type, stretches > 1 ? 2 * stretches : 0).contiguous();
    const Operand unfinished =
        m_call.buffer(type_of<pair<std::int64_t, std::int64_t>>(), stretches > 1 ? stretches : 0);

    KernelSpec reduce = kernel(k_segments, tuning, run(), tuning["runs"]);
    reduce.set("segment_cost", k_segment_cost)
        .set("lane_limit", tuning["lane_limit"])
        .set("single_runs", tuning["single_runs"]);
    reduce.pass(m_input, m_reducer.operand, m_output, m_ranges.offsets, m_ranges.count,
                m_ranges.items, length, stretches, parts, unfinished);
    const std::int64_t blocks = divide_up(stretches, reduce.threads() / m_wave_size);
    if (stretches == 1) return m_call.launch(reduce, blocks);

    KernelSpec join = kernel(k_join, tuning, 1, tuning["single_runs"]);
    join.pass(m_reducer.operand, m_output, stretches, parts, unfinished);
    m_call.prepare({&reduce, &join});
    m_call.launch(reduce, blocks);
    m_call.launch(join, blocks);
  }

 private:
  int run() const {
    if (m_call.is_host_shaped()) return host_lanes(m_reducer);
    return m_reducer.type->size > 64 ? 1 : run_length(m_bytes.widest);
  }

  KernelSpec kernel(const KernelTemplate& source, const Tuning& tuning, int run, int runs) const {
    KernelSpec result(source, tuning["threads"]);

    result.set("run", run)
        .set("runs", runs)
        .set("is_commutative", m_reducer.is_commutative ? 1 : 0);
    return result;
  }

  /// Rows of similar length share a kernel: all of its constants are powers of two.
  void short_rows(const Tuning& tuning) const {
    const std::int64_t length = m_ranges.row_length;
    int run = this->run();
    int width = 1;
    int runs = 1;
    std::int64_t turns = k_host_block_items / length;
    if (!m_call.is_host_shaped()) {
      run = static_cast<int>(std::gcd<std::int64_t>(run, length));
      const auto runs_in_row =
          static_cast<std::int64_t>(std::bit_ceil(static_cast<std::uint64_t>(length / run)));
      const int most_runs = tuning["runs"] * (run < this->run() ? 2 : 1);
      width = static_cast<int>(std::clamp<std::int64_t>(
          runs_in_row / most_runs, std::min<std::int64_t>(runs_in_row, run < this->run() ? 1 : 2),
          m_wave_size));
      runs = static_cast<int>(std::min<std::int64_t>(runs_in_row / width, most_runs));
      turns = std::max(divide_up(m_ranges.count * width, std::int64_t{1} << 30),
                       std::int64_t{most_runs / runs});
    }
    KernelSpec reduce = kernel(k_short_rows, tuning, run, runs);
    reduce.set("width", width)
        .pass(m_input, m_reducer.operand, m_output, m_ranges.count, length,
              static_cast<int>(turns));
    m_call.launch(reduce, divide_up(m_ranges.count, reduce.threads() / width * turns));
  }

  void long_rows(const Tuning& tuning, std::int64_t tile) const {
    const std::int64_t length = m_ranges.row_length;
    const std::int64_t tiles = divide_up(length, tile);
    const std::int64_t wanted =
        std::int64_t{tuning["blocks_per_unit"]} * m_call.properties().multiprocessors;
    // A second tile costs less than meeting another block does.
    const std::int64_t tiles_each =
        m_call.is_host_shaped() ? 1
        : tiles <= 2            ? tiles
                     : divide_up(tiles, 4 * m_ranges.count >= wanted ? 1 : wanted / m_ranges.count);
    const std::int64_t pieces = divide_up(tiles, tiles_each);
    const std::int64_t piece_length =
        m_call.is_host_shaped() ? divide_up(length, pieces) : tiles_each * tile;
    const std::int64_t shared_rows = pieces > 1 ? m_ranges.count : 0;
    void* const partials = m_call.buffer(*m_reducer.type, shared_rows * pieces).contiguous();
    auto* const arrivals = m_call.zeroed<unsigned>(shared_rows * sizeof(unsigned));
    KernelSpec reduce = kernel(k_long_rows, tuning, run(), tuning["runs"]);
    reduce.set("resident_blocks", tuning["resident_blocks"]);
    reduce.pass(m_input, m_reducer.operand, m_output, length, static_cast<unsigned>(pieces),
                piece_length, partials, arrivals);
    m_call.launch(reduce, m_ranges.count * pieces);
  }

  Call& m_call;
  const Operand& m_input;
  const Ranges& m_ranges;
  const Reducer& m_reducer;
  const Operand& m_output;
  ItemBytes m_bytes;
  int m_wave_size;
};

}  // namespace

void enqueue_reduce(Call& call, const Operand& input, const Ranges& ranges, const Reducer& reducer,
                    const Operand& output) {
  if (ranges.count == 0) return;
  if (!ranges.offsets.empty()) return Reduction(call, input, ranges, reducer, output).segments();
  if (ranges.row_length > 0) return Reduction(call, input, ranges, reducer, output).rows();
  enqueue_map(call, applied(adaptor::empty_results, reducer.type, reducer.operand), ranges.count,
              output);
}

void detail::reduce(const Policy& policy, const Operand& input, const Ranges& ranges,
                    const Type& type, const Operand& op, const Operand& init,
                    const Destination& output) {
  Call call(policy, {{input, ranges.items},
                     {ranges.offsets, ranges.offset_count()},
                     op,
                     {output.iterator, ranges.count}});
  const Reducer reducer = fold(implied_by(call, input, type), op, init);
  enqueue_reduce(call, input, ranges, reducer, output_for(call, output));
  call.finish();
}

void detail::find_extremum(const Policy& policy, Extremum wanted, const Operand& input,
                           const Ranges& ranges, const Operand& less, const Destination& values,
                           const Destination& positions) {
  Call call(policy, {{input, ranges.items},
                     {ranges.offsets, ranges.offset_count()},
                     less,
                     {values.iterator, ranges.count},
                     {positions.iterator, ranges.count}});
  const Type& item = yielded_type(call, input);
  check_operator(less, item);
  const std::int64_t longest = ranges.offsets.empty() ? ranges.row_length : ranges.items;
  const Type& both =
      pair_type(item, longest <= INT32_MAX ? type_of<std::int32_t>() : type_of<std::int64_t>());
  const Adaptor& extreme = wanted == Extremum::least ? adaptor::least : adaptor::greatest;
  // Positions break ties, so the order in which items meet does not matter.
  enqueue_reduce(
      call, input, ranges, {applied_as(extreme, both, less), &both, true},
      applied(adaptor::zip, nullptr, output_for(call, values), output_for(call, positions)));
  call.finish();
}

}  // namespace hipjit

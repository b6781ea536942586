#include "algorithms/plans/scan.hpp"

#include <hipjit/scan.hpp>

#include <algorithm>
#include <numeric>

#include "algorithms/plans/gpu/tiling.hpp"
#include "algorithms/plans/map.hpp"

namespace hipjit {
namespace {

constexpr KernelTemplate k_scan{"kernels/gpu/scan.hpp", "scan"};
constexpr KernelTemplate k_host_scan{"kernels/cpu/scan.hpp", "host_scan"};
constexpr KernelTemplate k_mark_heads{"kernels/operands/heads.hpp", "mark_heads"};

/// A CPU core's tile is read twice, so it should stay in that core's cache.
constexpr std::int64_t k_host_tile_bytes = 128 << 10;

/// Where a scan starts afresh: one of the kinds in kernels/operands/heads.hpp.
struct Heads {
  Operand operand = Operand::apply(adaptor::single_head);
  std::int64_t row_length = 0;
  std::size_t key_bytes = 0;
};

Heads row_heads(std::int64_t length) {
  unsigned pattern = 0;
  for (std::int64_t bit = 0; bit < 32; bit += length) pattern |= 1U << bit;
  return {applied(adaptor::row_heads, nullptr, length, pattern), length};
}

/// The bytes of the widest array that a scan moves, or of its accumulator if that is large.
std::size_t widest_of(const Operand& input, const Reducer& fold, const Heads& heads,
                      const Operand& output) {
  return std::max({item_bytes(input).widest, output.item() ? item_bytes(output).widest : 0,
                   heads.key_bytes, fold.type->size > 8 ? fold.type->size : 0});
}

void scan_on_host(Call& call, const Operand& input, std::int64_t count, const Reducer& fold,
                  const Heads& heads, Emit emit, const Operand& output) {
  std::int64_t length =
      std::max<std::int64_t>(k_host_tile_bytes / widest_of(input, fold, heads, output), 1024);
  const bool holds_whole_rows = heads.row_length > 0 && heads.row_length <= length;
  if (holds_whole_rows) length -= length % heads.row_length;
  const std::int64_t tiles = divide_up(count, length);
  void* const memory = tiles > 1 && !holds_whole_rows
                           ? look_back_memory(call, tiles * divide_up(fold.type->size, 4))
                           : nullptr;
  KernelSpec kernel(k_host_scan, 1);
  kernel.set("run", host_lanes(fold))
      .set("emit", static_cast<int>(emit))
      .set("is_commutative", fold.is_commutative ? 1 : 0);
  call.launch(kernel.pass(input, fold.operand, heads.operand, output, count,
                          static_cast<int>(length), memory),
              tiles);
}

/// A tile is up to `most_batches` batches, in which each thread has `runs` runs of `run` items.
struct TileShape {
  const Tuning& tuning;
  int threads, run, runs, most_batches;
  int item_bytes;   ///< The kernel holds any larger item as an accumulator.
  int stash_bytes;  ///< For each thread and batch: at least sizeof(kernels::WaveScan).

  std::int64_t batch_length() const { return std::int64_t{threads} * run * runs; }
};

TileShape tile_shape(const Call& call, const Operand& input, const Reducer& fold,
                     const Heads& heads, const Operand& output) {
  const std::size_t widest = widest_of(input, fold, heads, output);
  const std::size_t accumulator = fold.type->size;
  const Tuning& tuning = call.tuning("scan", widest);
  const int threads = tuning["threads"];
  const int run = std::min(run_length(widest) * tuning["run_factor"], 16);
  // Only memory is sure to yield the type that the host expects.
  const std::size_t held =
      input.is(adaptor::pointer) ? std::min(item_type(input).size, accumulator) : accumulator;
  // Registers also take all of a zip's arrays and the keys, and a run of odd-sized items is long.
  const std::size_t loaded =
      run_length(widest) * (std::max(item_bytes(input).total, held) + heads.key_bytes);
  const int runs =
      std::max(tuning["runs"] / static_cast<int>(widest > 16 ? 1 : divide_up(loaded, 16)), 1);

  const bool is_segmented = heads.row_length == 0 && !heads.operand.is(adaptor::single_head);
  const std::int64_t part =
      runs * (run * held + accumulator) + (is_segmented ? 4 * (divide_up(run * runs, 32) + 1) : 0);
  // Padding may precede the items and the accumulators, unless both come in whole 16 bytes.
  const auto alignment = static_cast<std::int64_t>(std::max<std::size_t>(fold.type->alignment, 16));
  const bool is_regular = alignment == 16 && run * held % 16 == 0;
  const std::int64_t stash = (divide_up(part, alignment) + (is_regular ? 0 : 2)) * alignment +
                             (is_segmented && accumulator >= 8 ? 16 : 0);
  const auto room = static_cast<std::int64_t>(call.properties().shared_memory_per_block) * 7 / 8;

  const int most_batches =
      static_cast<int>(std::min<std::int64_t>(tuning["batches"], 1 + room / (stash * threads)));
  return {tuning,
          threads,
          run,
          runs,
          most_batches,
          static_cast<int>(held),
          most_batches > 1 ? static_cast<int>(stash) : 0};
}

void scan_on_waves(Call& call, const Operand& input, std::int64_t count, const Reducer& fold,
                   const Heads& heads, Emit emit, const Operand& output) {
  const TileShape shape = tile_shape(call, input, fold, heads, output);
  const bool has_short_rows = heads.row_length > 0 && heads.row_length <= shape.batch_length();
  const bool has_long_rows = heads.row_length > shape.batch_length();
  const std::int64_t row_length = has_long_rows ? heads.row_length : count;
  std::int64_t length = shape.batch_length();
  const std::int64_t batches =
      has_short_rows ? 1 : batches_for(call, count, row_length, length, shape.most_batches);
  length *= batches;
  if (has_short_rows) {
    // Whole rows need no look-back. A tile of whole runs, too, keeps its wide accesses.
    const std::int64_t unit = std::lcm<std::int64_t>(heads.row_length, shape.run);
    length -= length % (2 * unit <= length ? unit : heads.row_length);
  }

  const Tiling tiling =
      tile_rows(call, count / row_length, row_length, length, has_short_rows ? nullptr : fold.type);
  const int stash_bytes = has_short_rows ? 0 : shape.stash_bytes;
  KernelSpec kernel(k_scan, shape.threads);
  kernel.set("run", shape.run).set("runs", shape.runs).set("emit", static_cast<int>(emit));
  kernel.set("item_bytes", shape.item_bytes).set("stash_bytes", stash_bytes);
  for (const char* name : {"prefetch", "resident_blocks"}) kernel.set(name, shape.tuning[name]);
  kernel.pass(input, fold.operand, has_long_rows ? Heads().operand : heads.operand, output,
              tiling.operand, static_cast<int>(batches));
  call.launch(kernel, tiling.blocks, (batches - 1) * shape.threads * stash_bytes);
}

void scan_between(Call& call, const Operand& input, std::int64_t count, const Reducer& fold,
                  const Heads& heads, Emit emit, const Operand& output) {
  if (count > 0)
    (call.is_host_shaped() ? scan_on_host : scan_on_waves)(call, input, count, fold, heads, emit,
                                                           output);
}

Heads segment_heads(Call& call, const Ranges& ranges) {
  const std::size_t bytes = divide_up(ranges.items, 32) * sizeof(unsigned);
  auto* const bits = call.scratch<unsigned>(bytes);
  call.zero(bits, bytes);
  const Tuning& tuning = call.tuning("map", sizeof(unsigned));
  KernelSpec mark(k_mark_heads, tuning["threads"]);
  mark.set("items", tuning["visits"]).pass(ranges.offsets, ranges.count, ranges.items, bits);
  call.launch(mark, divide_up(ranges.count + 1, std::int64_t{mark.threads()} * tuning["visits"]));
  return {applied(adaptor::bit_heads, nullptr, bits)};
}

Emit emit_of(const detail::Scan& how) {
  return how.is_exclusive ? Emit::exclusive : Emit::inclusive;
}

}  // namespace

void enqueue_scan(Call& call, const Operand& input, std::int64_t count, const Reducer& fold,
                  Emit emit, const Operand& output) {
  scan_between(call, input, count, fold, {}, emit, output);
}

void detail::scan(const Policy& policy, const Scan& how, const Operand& input, const Ranges& ranges,
                  const Operand& output) {
  Call call(policy, {{input, ranges.items},
                     {ranges.offsets, ranges.offset_count()},
                     how.op,
                     {output, ranges.items}});
  const Reducer reducer = fold(implied_by(call, input, how.type), how.op, how.init);
  if (ranges.count > 0 && ranges.items > 0) {
    if (ranges.offsets.empty()) {
      scan_between(call, input, ranges.items, reducer,
                   ranges.count == 1 ? Heads{} : row_heads(ranges.row_length), emit_of(how),
                   output);
    } else {
      const Operand within =
          applied(adaptor::within_segments, output.item(), output, ranges.offsets, ranges.count)
              .redirect(0);
      scan_between(call, input, ranges.items, reducer, segment_heads(call, ranges), emit_of(how),
                   within);
    }
  }
  call.finish();
}

void detail::scan_by_key(const Policy& policy, const Scan& how, const Operand& keys,
                         const Operand& equal, const Operand& input, std::int64_t count,
                         const Operand& output) {
  Call call(policy, {{keys, count}, equal, {input, count}, how.op, {output, count}});
  const Type& key = yielded_type(call, keys);
  check_operator(equal, key);
  const Reducer reducer = fold(implied_by(call, input, how.type), how.op, how.init);
  // A tile reads the key before its first, which the tile before may already have overwritten.
  const Heads heads{applied(adaptor::key_heads, nullptr,
                            safe_from(call, Operand(keys).set_item(&key), count, {&output}), equal),
                    0, item_bytes(keys).total};
  scan_between(call, input, count, reducer, heads, emit_of(how), output);
  call.finish();
}

}  // namespace hipjit

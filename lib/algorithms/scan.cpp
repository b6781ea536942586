#include "algorithms/scan.hpp"

#include <hipjit/reduce.hpp>
#include <hipjit/scan.hpp>

#include <algorithm>
#include <numeric>

#include "algorithms/map.hpp"

namespace hipjit {
namespace {

constexpr KernelTemplate k_scan{"kernels/device/scan.hpp", "scan"};
constexpr KernelTemplate k_host_scan{"kernels/host/scan.hpp", "host_scan"};
constexpr KernelTemplate k_mark_heads{"kernels/operands/heads.hpp", "mark_heads"};

constexpr std::size_t k_counter_bytes = 256;  // sizeof(kernels::ScanCounters)
/// A CPU core's tile is read twice, so it should stay in that core's cache.
constexpr std::int64_t k_host_tile_bytes = 128 << 10;
/// Up to here the kernel zeroes its own mailboxes, which saves a launch; beyond, a memset is
/// faster.
constexpr std::int64_t k_most_cells_to_reset = 4096;
constexpr std::int64_t k_tiles_to_fill_a_unit = 4;

/// Where a scan starts afresh: one of the kinds in kernels/operands/heads.hpp.
struct Heads {
  Operand operand = Operand::apply("single_head");
  std::int64_t row_length = 0;
  std::size_t key_bytes = 0;
};

Heads row_heads(std::int64_t length) {
  unsigned pattern = 0;
  for (std::int64_t bit = 0; bit < 32; bit += length) pattern |= 1U << bit;
  return {
      applied("row_heads", nullptr, detail::value_operand(length), detail::value_operand(pattern)),
      length};
}

/// The bytes of the widest array that a scan moves, or of its accumulator if that is large.
std::size_t widest_of(const Operand& input, const Reducer& fold, const Heads& heads,
                      const Operand& output) {
  return std::max({item_bytes(input).widest, output.item() ? item_bytes(output).widest : 0,
                   heads.key_bytes, fold.type->size > 8 ? fold.type->size : 0});
}

/// The counters and mailboxes of a look-back. With few cells, the kernel leaves them zero.
void* look_back_memory(Call& call, std::int64_t cells) {
  const std::size_t bytes = k_counter_bytes + 8 * cells;
  if (cells <= k_most_cells_to_reset) return call.zeroed(bytes);
  void* const memory = call.scratch(bytes);
  call.zero(memory, bytes);
  return memory;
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
      input.is(Role::apply, "pointer") ? std::min(item_type(input).size, accumulator) : accumulator;
  // Registers also take all of a zip's arrays and the keys, and a run of odd-sized items is long.
  const std::size_t loaded =
      run_length(widest) * (std::max(item_bytes(input).total, held) + heads.key_bytes);
  const int runs =
      std::max(tuning["runs"] / static_cast<int>(widest > 16 ? 1 : divide_up(loaded, 16)), 1);

  const bool is_segmented = heads.row_length == 0 && !heads.operand.is(Role::apply, "single_head");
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
  std::int64_t batches = 1;
  std::int64_t length = shape.batch_length();
  if (has_short_rows) {
    // Whole rows need no look-back. A tile of whole runs, too, keeps its wide accesses.
    const std::int64_t unit = std::lcm<std::int64_t>(heads.row_length, shape.run);
    length -= length % (2 * unit <= length ? unit : heads.row_length);
  } else {
    // Larger tiles pay only once there are enough to fill the device.
    const std::int64_t filling =
        k_tiles_to_fill_a_unit * call.properties().multiprocessors * length;
    const std::int64_t wanted = divide_up(
        row_length, length * std::clamp<std::int64_t>(count / filling, 1, shape.most_batches));
    batches = divide_up(row_length, wanted * length);
    length *= batches;
  }

  const std::int64_t rows = count / row_length;
  const std::int64_t tiles = divide_up(row_length, length);
  const std::int64_t cells = tiles > 1 && !has_short_rows
                                 ? rows * (tiles + tiles / 31) * divide_up(fold.type->size, 4)
                                 : 0;
  void* const memory = cells > 0 ? look_back_memory(call, cells) : nullptr;
  const Operand tiling = applied("tiling", nullptr, detail::value_operand(row_length),
                                 detail::value_operand(static_cast<unsigned>(tiles)),
                                 detail::value_operand(static_cast<int>(length)));
  const int stash_bytes = has_short_rows ? 0 : shape.stash_bytes;
  KernelSpec kernel(k_scan, shape.threads);
  kernel.set("run", shape.run).set("runs", shape.runs).set("emit", static_cast<int>(emit));
  kernel.set("item_bytes", shape.item_bytes).set("stash_bytes", stash_bytes);
  for (const char* name : {"prefetch", "backoff", "resident_blocks"})
    kernel.set(name, shape.tuning[name]);
  kernel.pass(input, fold.operand, has_long_rows ? Heads().operand : heads.operand, output, tiling,
              static_cast<int>(batches), memory,
              static_cast<int>(cells <= k_most_cells_to_reset ? cells : 0));
  call.launch(kernel, rows * tiles, (batches - 1) * shape.threads * stash_bytes);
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
  return {applied("bit_heads", nullptr, detail::value_operand(bits))};
}

/// A tile reads the key before its first, which the tile before may already have overwritten.
Operand safe_from(Call& call, const Operand& keys, std::int64_t count,
                  std::initializer_list<const Operand*> outputs) {
  for (const Operand* output : outputs) {
    for (const detail::Place& written : output->places()) {
      const auto is_written = [&](const detail::Place& read) {
        return read.address && read.address == written.address;
      };
      if (std::ranges::none_of(keys.places(), is_written)) continue;
      Operand copy = call.buffer(item_type(keys), count);
      enqueue_map(call, keys, count, copy);
      return copy;
    }
  }
  return keys;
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
  const Reducer reducer = fold(how.type, how.op, how.init);
  if (ranges.count > 0 && ranges.items > 0) {
    if (ranges.offsets.empty()) {
      scan_between(call, input, ranges.items, reducer,
                   ranges.count == 1 ? Heads{} : row_heads(ranges.row_length), emit_of(how),
                   output);
    } else {
      const Operand within = applied("within_segments", output.item(), output, ranges.offsets,
                                     value_operand(ranges.count))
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
  check_operator(equal, item_type(keys));
  const Reducer reducer = fold(how.type, how.op, how.init);
  const Heads heads{applied("key_heads", nullptr, safe_from(call, keys, count, {&output}), equal),
                    0, item_bytes(keys).total};
  scan_between(call, input, count, reducer, heads, emit_of(how), output);
  call.finish();
}

void detail::reduce_by_key(const Policy& policy, const Operand& keys, const Operand& values,
                           std::int64_t count, const Type& type, const Operand& equal,
                           const Operand& op, const Operand& keys_out, const Operand& values_out,
                           const Destination& group_count) {
  // Only the outputs' first items are sure to be written.
  const std::int64_t some = std::min<std::int64_t>(count, 1);
  Call call(policy, {{keys, count},
                     {values, count},
                     equal,
                     op,
                     {keys_out, some},
                     {values_out, some},
                     {group_count.iterator, 1}});
  check_operator(equal, item_type(keys));
  check_operator(op, type);
  const Operand count_out = output_for(call, group_count);
  if (count == 0) enqueue_map(call, counting(type_of<std::int64_t>()), 1, count_out);

  const Type& accumulator = accumulator_for(op, type);
  const Type& both = pair_type(
      count <= INT32_MAX ? type_of<std::int32_t>() : type_of<std::int64_t>(), accumulator);
  const Operand own_keys = safe_from(call, keys, count, {&keys_out, &values_out});
  Operand items = Operand::leaf({"group_items", &both, Role::apply, 0, 0});
  items.add(Operand::leaf({"kernels/operands/groups.hpp", nullptr, Role::include, 0, 0}));
  items.add(applied("key_heads", nullptr, own_keys, equal)).add(values).set_item(&both);
  const Reducer join = fold(both, applied("join_groups", nullptr, operator_for(op, accumulator)),
                            Operand::leaf({"zero", &both, Role::apply, 0, 0}));
  enqueue_scan(call, items, count, join, Emit::steps,
               applied("group_writer", nullptr, own_keys, keys_out, values_out, count_out,
                       value_operand(count)));
  call.finish();
}

}  // namespace hipjit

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

struct TileShape {
  int threads, run, runs, prefetch;
  std::int64_t length;
};

TileShape tile_shape(const Call& call, const Operand& input, const Reducer& fold,
                     const Heads& heads, const Operand& output) {
  const ItemBytes bytes = item_bytes(input);
  const std::size_t accumulator = fold.type->size;
  const std::size_t widest = std::max({bytes.widest, output.item() ? item_bytes(output).widest : 0,
                                       heads.key_bytes, accumulator > 8 ? accumulator : 0});
  if (call.is_host_shaped())
    return {1, host_lanes(fold), 1, 0, std::max<std::int64_t>(k_host_tile_bytes / widest, 1024)};

  const Tuning& tuning = call.tuning("scan", widest);
  const int run = std::min(run_length(widest) * tuning["run_factor"], 16);
  // Registers hold the items of all of a zip's arrays, and the keys.
  const std::size_t held =
      std::max(bytes.total, input.item() ? std::min(input.item()->size, accumulator) : 0) +
      heads.key_bytes;
  const int runs = std::max(tuning["runs"] / static_cast<int>(divide_up(held, widest)), 1);
  return {tuning["threads"], run, runs, tuning["prefetch"],
          std::int64_t{tuning["threads"]} * run * runs};
}

/// Short rows need no look-back if whole ones nearly fill a tile. Returns 0 if they do not.
std::int64_t length_of_whole_rows(const TileShape& shape, std::int64_t row_length,
                                  bool is_host_shaped) {
  if (row_length == 0 || row_length > shape.length) return 0;
  const std::int64_t unit =
      is_host_shaped ? row_length : std::lcm<std::int64_t>(row_length, shape.run);
  const std::int64_t length = shape.length / unit * unit;
  return 4 * length >= 3 * shape.length ? length : 0;
}

/// An upper bound on the 8-byte cells of all mailboxes, for a carry that may hold a flag.
std::int64_t mailbox_cells(std::int64_t tiles, const Type& type, bool is_segmented) {
  const std::size_t carry =
      type.size + (is_segmented ? std::max<std::size_t>(type.alignment, 4) : 0);
  return (tiles + tiles / 31) * divide_up(carry, 4);
}

void scan_between(Call& call, const Operand& input, std::int64_t count, const Reducer& fold,
                  const Heads& heads, Emit emit, const Operand& output) {
  if (count == 0) return;
  const TileShape shape = tile_shape(call, input, fold, heads, output);
  const std::int64_t whole_rows =
      length_of_whole_rows(shape, heads.row_length, call.is_host_shaped());
  const std::int64_t length = whole_rows > 0 ? whole_rows : shape.length;
  const std::int64_t tiles = divide_up(count, length);

  void* memory = nullptr;
  int cells_to_reset = 0;
  if (tiles > 1 && whole_rows == 0) {
    const std::int64_t cells =
        mailbox_cells(tiles, *fold.type, !heads.operand.is(Role::apply, "single_head"));
    const std::size_t bytes = k_counter_bytes + 8 * cells;
    if (cells <= k_most_cells_to_reset) {
      memory = call.zeroed(bytes);
      cells_to_reset = static_cast<int>(cells);
    } else {
      memory = call.scratch(bytes);
      call.zero(memory, bytes);
    }
  }
  KernelSpec kernel(call.is_host_shaped() ? k_host_scan : k_scan, shape.threads);
  kernel.set("run", shape.run)
      .set("runs", shape.runs)
      .set("prefetch", shape.prefetch)
      .set("emit", static_cast<int>(emit))
      .set("is_commutative", fold.is_commutative ? 1 : 0);
  kernel.pass(input, fold.operand, heads.operand, output, count, static_cast<int>(length), memory,
              cells_to_reset);
  call.launch(kernel, tiles);
}

Heads segment_heads(Call& call, const Ranges& ranges) {
  const std::size_t bytes = divide_up(ranges.items, 32) * sizeof(unsigned);
  auto* const bits = call.scratch<unsigned>(bytes);
  call.zero(bits, bytes);
  const Tuning& tuning = call.tuning("map", sizeof(unsigned));
  KernelSpec mark(k_mark_heads, tuning["threads"]);
  mark.set("items", tuning["visits"]).pass(ranges.offsets, ranges.count, ranges.items, bits);
  call.launch(mark, divide_up(ranges.count + 2, std::int64_t{mark.threads()} * tuning["visits"]));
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

#include <hipjit/reduce.hpp>
#include <hipjit/select.hpp>

#include <algorithm>

#include "algorithms/plans/gpu/tiling.hpp"
#include "algorithms/plans/map.hpp"
#include "algorithms/plans/reduce.hpp"

namespace hipjit {
namespace {

constexpr KernelTemplate k_select{"kernels/gpu/select.hpp", "select"};
constexpr KernelTemplate k_host_select{"kernels/cpu/select.hpp", "host_select"};

/// A CPU core's buffers should stay in its cache.
constexpr std::size_t k_host_tile_bytes = 64 << 10;

const Type& counter_for(std::int64_t count) {
  return count <= UINT32_MAX ? type_of<std::uint32_t>() : type_of<std::uint64_t>();
}

/// An output may be shorter than the input, if few items go there. Then they are counted first, so
/// that too short a one is refused before anything is written. `rejected` may be empty.
void require_room_for_flagged(Call& call, const Operand& flagged, std::int64_t count,
                              const Operand& selected, const Operand& rejected) {
  if (std::min(room_in(selected), room_in(rejected)) >= count) return;
  std::int64_t found = 0;
  enqueue_reduce(call, applied(adaptor::flags_of, &type_of<bool>(), flagged), Ranges::whole(count),
                 fold(counter_for(count), builtin(Builtin::plus), {}),
                 call.result(type_of<std::int64_t>(), &found));
  call.finish();
  if (!call.runs()) return;
  detail::require_range(selected, found);
  detail::require_range(rejected, count - found);
}

struct Selection {
  KernelSpec kernel;
  std::int64_t batch_length;
  std::int64_t batches = 1;
  std::size_t shared_item_bytes = 0;
};

Selection plan_on_host(std::size_t size) {
  const auto items = static_cast<int>(std::max<std::size_t>(k_host_tile_bytes / size, 1));
  return {KernelSpec(k_host_select, 1).set("items", items), items};
}

Selection plan_on_waves(const Call& call, const Operand& flagged, std::int64_t count) {
  const Type& item = item_type(flagged);
  const ItemBytes bytes = item_bytes(flagged);
  const Tuning& tuning = call.tuning("select", item.size);
  const int threads = tuning["threads"];
  const int run = run_length(bytes.widest);
  // Registers hold the items of all of a zip's arrays, and a whole one for each narrow item.
  const auto words = static_cast<int>(run * divide_up(std::max(bytes.total, item.size), 4));
  const int runs = std::max(4 * tuning["runs"] / words, 1);
  const std::int64_t batch = std::int64_t{threads} * run * runs;
  const std::size_t batch_bytes = batch * item.size;
  const std::size_t room = call.properties().shared_memory_per_block * 7 / 8;
  const auto most = static_cast<int>(std::max<std::size_t>(
      std::min(room, static_cast<std::size_t>(tuning["kilobytes"]) << 10) / batch_bytes, 1));
  const std::size_t shared_item_bytes = batch_bytes <= room ? item.size : 0;
  KernelSpec kernel(k_select, threads);
  kernel.set("run", run).set("runs", runs).set("batches", most).set("Count", counter_for(count));
  kernel.set("shared_item_bytes", static_cast<int>(shared_item_bytes))
      .set("prefetch", tuning["prefetch"]);
  return {kernel, batch, batches_for(call, count, count, batch, most), shared_item_bytes};
}

/// Waits for the number of items selected.
std::int64_t run_selection(Call& call, const Operand& flagged, std::int64_t count,
                           const Operand& selected, const Operand& rejected) {
  if (count == 0) return 0;
  const bool is_on_host = call.is_host_shaped();
  Selection plan =
      is_on_host ? plan_on_host(item_type(flagged).size) : plan_on_waves(call, flagged, count);
  const std::int64_t length = plan.batches * plan.batch_length;
  const Tiling tiling = tile_rows(call, 1, count, length,
                                  is_on_host ? &type_of<std::uint64_t>() : &counter_for(count));
  std::int64_t found = 0;
  plan.kernel.pass(flagged, selected, or_none(rejected),
                   call.result(type_of<std::int64_t>(), &found), tiling.operand,
                   static_cast<int>(plan.batches));
  call.launch(plan.kernel, tiling.blocks, length * plan.shared_item_bytes);
  call.finish();
  return found;
}

}  // namespace

std::int64_t detail::select(const Policy& policy, const Operand& flagged, std::int64_t count,
                            const Operand& selected, const Operand& rejected) {
  Call call(policy,
            {{flagged, count}, Use::at_most(selected, count), Use::at_most(rejected, count)});
  require_room_for_flagged(call, flagged, count, selected, rejected);
  return run_selection(call, flagged, count, selected, rejected);
}

std::int64_t detail::partition(const Policy& policy, const Operand& flagged, std::int64_t count,
                               const Operand& output) {
  Call call(policy, {{flagged, count}, {output, count}});
  const Operand rejected = call.buffer(item_type(output), count);
  // Where the others start is seldom aligned, so they count as scattered.
  const auto after = [&](std::int64_t found) { return shifted(output, found).redirect(0); };
  if (count > 0) prepare_map(call, rejected, after(0));
  const std::int64_t found = run_selection(call, flagged, count, output, rejected);
  enqueue_map(call, rejected, count - found, after(found));
  call.finish();
  return found;
}

void detail::require_room_for_groups(const Policy& policy, const Operand& keys, std::int64_t count,
                                     const Operand& equal, const Operand& outputs) {
  if (room_in(outputs) >= count) return;
  Call call(policy, {{keys, count}, equal, Use::at_most(outputs, count)});
  check_operator(equal, item_type(keys));
  require_room_for_flagged(call, applied(adaptor::flagged_heads, keys.item(), keys, equal), count,
                           outputs, {});
}

}  // namespace hipjit

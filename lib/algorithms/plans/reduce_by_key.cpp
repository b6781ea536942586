#include <hipjit/reduce.hpp>

#include <algorithm>
#include <bit>

#include "algorithms/plans/gpu/tiling.hpp"
#include "algorithms/plans/map.hpp"
#include "algorithms/plans/scan.hpp"

namespace hipjit {
namespace {

constexpr KernelTemplate k_reduce_by_key{"kernels/gpu/reduce_by_key.hpp", "reduce_by_key"};
constexpr KernelTemplate k_host_reduce_by_key{"kernels/cpu/reduce_by_key.hpp",
                                              "host_reduce_by_key"};
/// A CPU core's notes should stay in its cache.
constexpr std::size_t k_host_note_bytes = 128 << 10;
/// The most that a key and a total may take together in shared memory.
constexpr std::size_t k_largest_note = 32;

struct Groups {
  std::int64_t items;
  const Type& counted;  ///< The pair of a count of groups and an accumulator.
  Operand heads;
  Operand writer;
};

void reduce_with_notes(Call& call, const Groups& groups, const Type& key, const Operand& values,
                       const Reducer& reducer) {
  const std::size_t note = key.size + reducer.type->size;
  const Tuning& tuning = call.tuning("reduce_by_key", std::max(key.size, reducer.type->size));
  const int threads = tuning["threads"];
  const int run = tuning["run_factor"] *
                  run_length(std::bit_ceil(std::max(
                      {key.size, item_bytes(values).widest, reducer.type->size, std::size_t{2}})));
  const std::int64_t batch = std::int64_t{threads} * run * tuning["runs"];
  const std::int64_t fitting = call.properties().shared_memory_per_block * 7 / 8 / (batch * note);
  const std::int64_t batches = batches_for(call, groups.items, groups.items, batch,
                                           std::clamp<std::int64_t>(fitting, 1, tuning["batches"]));
  const Tiling tiling = tile_rows(call, 1, groups.items, batches * batch, &groups.counted);
  KernelSpec kernel(k_reduce_by_key, threads);
  kernel.set("Count", *groups.counted.fields[0].type)
      .set("run", run)
      .set("runs", tuning["runs"])
      .set("prefetch", tuning["prefetch"]);
  kernel.pass(groups.heads, values, reducer.operand, groups.writer, tiling.operand,
              static_cast<int>(batches));
  call.launch(kernel, tiling.blocks, batches * batch * note);
}

void reduce_on_host(Call& call, const Groups& groups, std::size_t note, const Operand& values,
                    const Reducer& reducer) {
  const auto items = static_cast<int>(std::bit_floor(k_host_note_bytes / note));
  const Tiling tiling = tile_rows(call, 1, groups.items, items, &groups.counted);
  KernelSpec kernel(k_host_reduce_by_key, 1);
  kernel.set("Count", *groups.counted.fields[0].type).set("items", items);
  kernel.set("run", host_lanes(reducer)).set("is_commutative", reducer.is_commutative ? 1 : 0);
  call.launch(kernel.pass(groups.heads, values, reducer.operand, groups.writer, tiling.operand),
              tiling.blocks);
}

void reduce_by_scanning(Call& call, const Groups& groups, const Operand& values,
                        const Operand& op) {
  Operand items = applied_as(adaptor::group_items, groups.counted, groups.heads, values);
  items.set_item(&groups.counted);
  const Reducer join = fold(groups.counted, applied(adaptor::join_groups, nullptr, op),
                            applied_as(adaptor::zero, groups.counted));
  enqueue_scan(call, items, groups.items, join, Emit::steps, groups.writer);
}

}  // namespace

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
  const Type& key = yielded_type(call, keys);
  check_operator(equal, key);
  const Reducer reducer = fold(implied_by(call, values, type), op, {});
  const Operand count_out = output_for(call, group_count);
  if (count == 0) {
    enqueue_map(call, counting(type_of<std::int64_t>()), 1, count_out);
    return call.finish();
  }

  const Operand own_keys = safe_from(call, keys.is(adaptor::pointer) ? keys : converted(keys, key),
                                     count, {&keys_out, &values_out});
  const Groups groups{
      count,
      pair_type(count <= INT32_MAX ? type_of<std::int32_t>() : type_of<std::int64_t>(),
                *reducer.type),
      applied(adaptor::key_heads, nullptr, own_keys, equal),
      applied(adaptor::group_writer, nullptr, own_keys, keys_out, values_out, count_out, count)};
  const std::size_t note = key.size + reducer.type->size;
  if (note > k_largest_note) {
    reduce_by_scanning(call, groups, safe_from(call, values, count, {&keys_out, &values_out}),
                       operator_for(op, *reducer.type));
  } else if (call.is_host_shaped()) {
    reduce_on_host(call, groups, note, values, reducer);
  } else {
    reduce_with_notes(call, groups, key, values, reducer);
  }
  call.finish();
}

}  // namespace hipjit

#include "algorithms/plans/map.hpp"

#include <hipjit/transform.hpp>

#include <algorithm>
#include <numeric>

namespace hipjit {
namespace {

constexpr KernelTemplate k_map{"kernels/gpu/map.hpp", "map"};
constexpr KernelTemplate k_host_map{"kernels/cpu/map.hpp", "host_map"};
constexpr KernelTemplate k_for_each{"kernels/gpu/map.hpp", "for_each"};

constexpr int k_slow_items_per_core = 1024;

/// Runs that wide stores cannot write would each touch a memory sector several times.
bool takes_whole_runs(const Operand& output, int run) {
  return std::ranges::all_of(output.places(), [run](const detail::Place& place) {
    const std::size_t width = std::gcd<std::size_t>(run * place.type->size, 16);
    return place.direction != 0 && reinterpret_cast<std::uintptr_t>(place.address) % width == 0;
  });
}

bool has_array(const Operand& iterator, const detail::Place& array) {
  return array.address &&
         std::ranges::count(iterator.places(), array.address, &detail::Place::address) > 0;
}

/// Whether the two pass through the same array, item by item.
bool is_in_place(const Operand& input, const Operand& output) {
  return std::ranges::any_of(input.places(), [&](const detail::Place& read) {
    return read.direction != 0 && has_array(output, read);
  });
}

struct Map {
  KernelSpec kernel;
  std::int64_t blocks;
};

Map plan_map(const Call& call, const Operand& input, std::int64_t count, const Operand& output,
             int threads, int run, int items) {
  Map map{{call.is_host_shaped() ? k_host_map : k_map, threads},
          divide_up(count, std::int64_t{threads} * items)};
  KernelSpec& kernel = map.kernel;
  if (call.is_host_shaped()) {
    kernel.set("is_in_place", is_in_place(input, output) ? 1 : 0);
  } else {
    kernel.set("run", takes_whole_runs(output, run) ? run : 1);
  }
  kernel.set("items", items).pass(input, output, count);
  return map;
}

Map plan_map(const Call& call, const Operand& input, std::int64_t count, const Operand& output) {
  const std::size_t size = std::max(item_bytes(input).widest, item_bytes(output).widest);
  const Tuning& tuning = call.tuning("map", size);
  const int run = run_length(size);
  return plan_map(call, input, count, output, tuning["threads"], run, run * tuning["runs"]);
}

}  // namespace

void enqueue_map(Call& call, const Operand& input, std::int64_t count, const Operand& output) {
  if (count == 0) return;
  const Map map = plan_map(call, input, count, output);
  call.launch(map.kernel, map.blocks);
}

void prepare_map(Call& call, const Operand& input, const Operand& output) {
  const Map map = plan_map(call, input, 0, output);
  call.prepare({&map.kernel});
}

void enqueue_slow_map(Call& call, const Operand& input, std::int64_t count, const Operand& output) {
  const Map map =
      plan_map(call, input, count, output, call.tuning("map", item_bytes(input).widest)["threads"],
               1, call.is_host_shaped() ? k_slow_items_per_core : 1);
  call.launch(map.kernel, map.blocks);
}

Operand safe_from(Call& call, const Operand& input, std::int64_t count,
                  std::initializer_list<const Operand*> outputs) {
  const auto overwrites = [&](const Operand* output) {
    return std::ranges::any_of(input.places(),
                               [&](const auto& read) { return has_array(*output, read); });
  };
  if (std::ranges::none_of(outputs, overwrites)) return input;
  Operand copy = call.buffer(item_type(input), count);
  enqueue_map(call, input, count, copy);
  return copy;
}

void detail::map(const Policy& policy, const Operand& input, std::int64_t count,
                 const Operand& output) {
  Call call(policy, {{input, count}, {output, count}});
  enqueue_map(call, input, count, output);
  call.finish();
}

void detail::for_each(const Policy& policy, const Operand& items, std::int64_t count,
                      const Operand& op) {
  Call call(policy, {{items, count}, op});
  const Tuning& tuning = call.tuning("map", item_bytes(items).widest);
  const int threads = tuning["threads"];
  const int each = tuning["visits"];
  call.launch(KernelSpec(k_for_each, threads).set("items", each).pass(items, op, count),
              divide_up(count, std::int64_t{threads} * each));
  call.finish();
}

void detail::read_item(const Operand& iterator, const Type& type, void* result) {
  Call call(par, {{iterator, 1}});
  enqueue_map(call, iterator, 1, call.result(type, result));
  call.finish();
}

}  // namespace hipjit

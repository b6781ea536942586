#include "algorithms/map.hpp"

#include <hipjit/transform.hpp>

#include <algorithm>
#include <numeric>

namespace hipjit {
namespace {

constexpr KernelTemplate k_map{"kernels/device/map.hpp", "map"};
constexpr KernelTemplate k_host_map{"kernels/host/map.hpp", "host_map"};
constexpr KernelTemplate k_for_each{"kernels/device/map.hpp", "for_each"};

constexpr int k_slow_items_per_core = 1024;

/// Runs that wide stores cannot write would each touch a memory sector several times.
bool takes_whole_runs(const Operand& output, int run) {
  return std::ranges::all_of(output.places(), [run](const detail::Place& place) {
    const std::size_t width = std::gcd<std::size_t>(run * place.type->size, 16);
    return place.direction != 0 && reinterpret_cast<std::uintptr_t>(place.address) % width == 0;
  });
}

}  // namespace

void enqueue_map(Call& call, const Operand& input, std::int64_t count, const Operand& output) {
  const std::size_t size = std::max(item_bytes(input).widest, item_bytes(output).widest);
  const Tuning& tuning = call.tuning("map", size);
  const int threads = tuning["threads"];
  const int run = run_length(size);
  const int items = run * tuning["runs"];
  KernelSpec kernel(call.is_host_shaped() ? k_host_map : k_map, threads);
  kernel.set("run", call.is_host_shaped() || takes_whole_runs(output, run) ? run : 1);
  kernel.set("items", items).pass(input, output, count);
  call.launch(kernel, divide_up(count, std::int64_t{threads} * items));
}

void enqueue_slow_map(Call& call, const Operand& input, std::int64_t count, const Operand& output) {
  const int threads = call.tuning("map", item_bytes(input).widest)["threads"];
  const int items = call.is_host_shaped() ? k_slow_items_per_core : 1;
  KernelSpec kernel(call.is_host_shaped() ? k_host_map : k_map, threads);
  kernel.set("run", 1).set("items", items).pass(input, output, count);
  call.launch(kernel, divide_up(count, std::int64_t{threads} * items));
}

Operand safe_from(Call& call, const Operand& input, std::int64_t count,
                  std::initializer_list<const Operand*> outputs) {
  for (const Operand* output : outputs) {
    for (const detail::Place& written : output->places()) {
      const auto is_written = [&](const detail::Place& read) {
        return read.address && read.address == written.address;
      };
      if (std::ranges::none_of(input.places(), is_written)) continue;
      Operand copy = call.buffer(item_type(input), count);
      enqueue_map(call, input, count, copy);
      return copy;
    }
  }
  return input;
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

#include "algorithms/plans/map.hpp"

#include <hipjit/transform.hpp>

#include <algorithm>
#include "algorithms/plans/steps.hpp"
#include "algorithms/recorded/record_call.hpp"

namespace hipjit {

bool has_array(const Operand& iterator, const detail::Place& array) {
  return array.address &&
         std::ranges::count(iterator.places(), array.address, &detail::Place::address) > 0;
}

void enqueue_map(Call& call, const Operand& input, std::int64_t count, const Operand& output) {
  if (count > 0) call.enqueue(MapStep{input, count, output});
}

void prepare_map(Call& call, const Operand& input, const Operand& output) {
  call.enqueue(MapStep{input, 0, output});
}

Operand safe_from(Call& call, const Operand& input, std::int64_t count,
                  std::initializer_list<const Operand*> outputs) {
  const auto overwrites = [&](const Operand* output) {
    return std::ranges::any_of(input.places(),
                               [&](const auto& read) { return has_array(*output, read); });
  };
  if (std::ranges::none_of(outputs, overwrites)) return input;
  Operand copy = call.buffer(yielded_type(call, input), count);
  enqueue_map(call, input, count, copy);
  return copy;
}

void detail::map(const Policy& policy, const Operand& input, std::int64_t count,
                 const Operand& output) {
  record_call(detail::map, policy, input, count, output);
  Call call(policy, {{input, count}, {output, count}});
  enqueue_map(call, input, count, output);
  call.finish();
}

void detail::for_each(const Policy& policy, const Operand& items, std::int64_t count,
                      const Operand& op) {
  record_call(detail::for_each, policy, items, count, op);
  Call call(policy, {{items, count}, op});
  call.enqueue(ForEachStep{items, count, op});
  call.finish();
}

void detail::read_item(const Operand& iterator, const Type& type, void* result) {
  Call call(par, {{iterator, 1}});
  const Operand output = call.result(type, result);
  record_call(detail::map, par, iterator, 1, output);
  enqueue_map(call, iterator, 1, output);
  call.finish();
}

}  // namespace hipjit

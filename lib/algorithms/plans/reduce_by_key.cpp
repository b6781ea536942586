#include <hipjit/reduce.hpp>

#include <algorithm>

#include "algorithms/plans/map.hpp"
#include "algorithms/plans/scan.hpp"
#include "algorithms/plans/steps.hpp"
#include "algorithms/recorded/record_call.hpp"

namespace hipjit {
namespace {

/// The most that a key and a total may take together in shared memory.
constexpr std::size_t k_largest_note = 32;

/// For notes that are larger.
void reduce_by_scanning(Call& call, const ReduceByKeyStep& step, const Operand& values,
                        const Operand& op) {
  Operand items = applied_as(adaptor::group_items, step.counted, step.heads, values);
  items.set_item(&step.counted);
  const Reducer join = fold(step.counted, applied(adaptor::join_groups, nullptr, op),
                            applied_as(adaptor::zero, step.counted));
  enqueue_scan(call, items, step.count, join, Emit::steps, step.writer);
}

}  // namespace

void detail::reduce_by_key(const Policy& policy, const Operand& keys, const Operand& values,
                           std::int64_t count, const Type& type, const Operand& equal,
                           const Operand& op, const Operand& keys_out, const Operand& values_out,
                           const Destination& group_count) {
  record_call(detail::reduce_by_key, policy, keys, values, count, type, equal, op, keys_out,
              values_out, group_count);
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
  const Type& counted = pair_type(
      count <= INT32_MAX ? type_of<std::int32_t>() : type_of<std::int64_t>(), *reducer.type);
  const Operand heads = applied(adaptor::key_heads, nullptr, own_keys, equal);
  const Operand writer =
      applied(adaptor::group_writer, nullptr, own_keys, keys_out, values_out, count_out, count);
  const ReduceByKeyStep step{heads, key, values, count, reducer, counted, writer};
  if (step.note_bytes() <= k_largest_note) {
    call.enqueue(step);
  } else {
    reduce_by_scanning(call, step, safe_from(call, values, count, {&keys_out, &values_out}),
                       operator_for(op, *reducer.type));
  }
  call.finish();
}

}  // namespace hipjit

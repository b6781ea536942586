#include <hipjit/reduce.hpp>
#include <hipjit/select.hpp>

#include <algorithm>

#include "algorithms/plans/map.hpp"
#include "algorithms/plans/reduce.hpp"
#include "algorithms/plans/steps.hpp"
#include "algorithms/recorded/record_call.hpp"

namespace hipjit {
namespace {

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

/// Waits for the number of items selected.
std::int64_t run_selection(Call& call, const Operand& flagged, std::int64_t count,
                           const Operand& selected, const Operand& rejected) {
  if (count == 0) return 0;
  std::int64_t found = 0;
  call.enqueue(
      SelectStep{flagged, count, selected, rejected, call.result(type_of<std::int64_t>(), &found)});
  call.finish();
  return found;
}

}  // namespace

std::int64_t detail::select(const Policy& policy, const Operand& flagged, std::int64_t count,
                            const Operand& selected, const Operand& rejected) {
  record_call(detail::select, policy, flagged, count, selected, rejected);
  Call call(policy,
            {{flagged, count}, Use::at_most(selected, count), Use::at_most(rejected, count)});
  require_room_for_flagged(call, flagged, count, selected, rejected);
  return run_selection(call, flagged, count, selected, rejected);
}

void detail::select_and_count(const Policy& policy, const Operand& flagged, std::int64_t count,
                              const Operand& selected, const Operand& total) {
  record_call(detail::select_and_count, policy, flagged, count, selected, total);
  Call call(policy, {{flagged, count}, {selected, count}, {total, 1}});
  if (total.item()) check_index_type(*total.item(), "count", count + 1);
  if (count == 0) {
    enqueue_map(call, counting(type_of<std::int64_t>()), 1, total);
  } else {
    call.enqueue(SelectStep{flagged, count, selected, {}, total});
  }
  call.finish();
}

std::int64_t detail::partition(const Policy& policy, const Operand& flagged, std::int64_t count,
                               const Operand& output) {
  record_call(detail::partition, policy, flagged, count, output);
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
  record_call(detail::require_room_for_groups, policy, keys, count, equal, outputs);
  if (room_in(outputs) >= count) return;
  Call call(policy, {{keys, count}, equal, Use::at_most(outputs, count)});
  check_operator(equal, item_type(keys));
  require_room_for_flagged(call, applied(adaptor::flagged_heads, keys.item(), keys, equal), count,
                           outputs, {});
}

}  // namespace hipjit

#include "algorithms/plans/reduce.hpp"

#include <hipjit/numeric.hpp>

#include "algorithms/plans/map.hpp"
#include "algorithms/plans/steps.hpp"
#include "algorithms/recorded/record_call.hpp"

namespace hipjit {

void enqueue_reduce(Call& call, const Operand& input, const Ranges& ranges, const Reducer& reducer,
                    const Operand& output) {
  if (ranges.count == 0) return;
  if (!ranges.offsets.empty() || ranges.row_length > 0)
    return call.enqueue(ReduceStep{input, ranges, reducer, output});
  enqueue_map(call, applied(adaptor::empty_results, reducer.type, reducer.operand), ranges.count,
              output);
}

Reducer extreme(detail::Extremum wanted, const Type& item, std::int64_t longest,
                const Operand& less) {
  check_operator(less, item);
  const Type& both = detail::pair_type(
      item, longest <= INT32_MAX ? type_of<std::int32_t>() : type_of<std::int64_t>());
  const Adaptor& adaptor = wanted == detail::Extremum::least ? adaptor::least : adaptor::greatest;
  // Positions break ties, so the order in which items meet does not matter.
  return {applied_as(adaptor, both, less), &both, true};
}

void detail::reduce(const Policy& policy, const Operand& input, const Ranges& ranges,
                    const Type& type, const Operand& op, const Operand& init,
                    const Destination& output) {
  record_call(detail::reduce, policy, input, ranges, type, op, init, output);
  Call call(policy, {{input, ranges.items},
                     {ranges.offsets, ranges.offset_count()},
                     op,
                     {output.iterator, ranges.count}});
  const Reducer reducer = fold(implied_by(call, input, type), op, init);
  enqueue_reduce(call, input, ranges, reducer, output_for(call, output));
  call.finish();
}

// The choice of a counter is made here, so that one recorded call stands for both.
std::int64_t detail::count_flags(const Policy& policy, const Operand& flags, std::int64_t count) {
  record_call(detail::count_flags, policy, flags, count);
  if (count > INT32_MAX) return reduce_items<bool>(policy, flags, count, std::int64_t{0}, plus<>{});
  return reduce_items<bool>(policy, flags, count, 0, plus<>{});
}

void detail::find_extremum(const Policy& policy, Extremum wanted, const Operand& input,
                           const Ranges& ranges, const Operand& less, const Destination& values,
                           const Destination& positions) {
  record_call(detail::find_extremum, policy, wanted, input, ranges, less, values, positions);
  Call call(policy, {{input, ranges.items},
                     {ranges.offsets, ranges.offset_count()},
                     less,
                     {values.iterator, ranges.count},
                     {positions.iterator, ranges.count}});
  const std::int64_t longest = ranges.offsets.empty() ? ranges.row_length : ranges.items;
  enqueue_reduce(
      call, input, ranges, extreme(wanted, yielded_type(call, input), longest, less),
      applied(adaptor::zip, nullptr, output_for(call, values), output_for(call, positions)));
  call.finish();
}

}  // namespace hipjit

#include <hipjit/reduce.hpp>
#include <hipjit/scan.hpp>
#include <hipjit/transform.hpp>

#include "algorithms/c/glue.hpp"
#include "algorithms/c/identity.hpp"

using namespace hipjit;
using namespace hipjit::c;

namespace {

/// An input without items has as many empty rows as the output has room for.
Ranges ranges_from(const hipjit_array* input, const hipjit_array* offsets,
                   const hipjit_array* output) {
  const Segments segments = segments_from(input, offsets);
  if (!offsets && input->count == 0 && input->row_length == 0) return {0, output->count, 0, {}};
  return Ranges::of(input->count, segments);
}

hipjit_status find_extremum(detail::Extremum wanted, const hipjit_execution* execution,
                            const hipjit_array* input, const hipjit_array* offsets,
                            const hipjit_array* values, const hipjit_array* positions,
                            hipjit_op less) {
  return guarded([&] {
    const Operand items = iterator_from(input, "input");
    const Ranges ranges =
        ranges_from(input, offsets, required(values ? values : positions, "positions"));
    detail::find_extremum(policy_from(execution), wanted, items, ranges,
                          op_from(less, Builtin::less),
                          values ? iterator_from(values, "values", ranges.count) : Operand(),
                          positions ? positions_from(positions, "positions", ranges.count,
                                                     offsets ? ranges.items : ranges.row_length)
                                    : Operand());
  });
}

/// By key if there are keys.
void scan(bool is_exclusive, const hipjit_execution* execution, const Operand& keys,
          hipjit_op equal, const hipjit_array* input, const hipjit_array* offsets,
          const hipjit_array* output, hipjit_op op, const void* init) {
  const Operand items = iterator_from(input, "input");
  const Operand results = iterator_from(output, "output", input->count);
  const Operand combine = op_from(op, Builtin::plus);
  const Operand start = scan_init_from(init, combine, *results.item(), is_exclusive);
  const detail::Scan how{is_exclusive, *results.item(), combine, start};
  if (keys.empty()) {
    detail::scan(policy_from(execution), how, items,
                 Ranges::of(input->count, segments_from(input, offsets)), results);
  } else {
    detail::scan_by_key(policy_from(execution), how, keys, op_from(equal, Builtin::equal_to), items,
                        input->count, results);
  }
}

Operand keys_for(const hipjit_array* input, const hipjit_array* keys) {
  return iterator_from(keys, "keys", required(input, "input")->count);
}

}  // namespace

hipjit_status hipjit_transform(const hipjit_execution* execution, const hipjit_array* inputs,
                               size_t input_count, const hipjit_array* output, hipjit_op op) {
  return guarded([&] {
    const Operand results = iterator_from(output, "output");
    if (input_count < 1 || input_count > 4)
      fail(ErrorKind::invalid_argument, "a transform takes 1 to 4 inputs, not {}", input_count);
    Operand zip = Operand::apply(adaptor::zip);
    for (const hipjit_array& input : std::span(required(inputs, "inputs"), input_count))
      zip.add(iterator_from(&input, "inputs", output->count));
    const Operand function =
        applied(adaptor::zip_function, nullptr,
                op_from(input_count > 1 ? required(op, "op") : op, Builtin::identity));
    detail::map(policy_from(execution), applied(adaptor::transform, results.item(), zip, function),
                output->count, results);
  });
}

hipjit_status hipjit_reduce(const hipjit_execution* execution, const hipjit_array* input,
                            const hipjit_array* offsets, const hipjit_array* output, hipjit_op op,
                            const void* init) {
  return guarded([&] {
    const Operand items = iterator_from(input, "input");
    const Type& type = *iterator_from(output, "output").item();
    const Ranges ranges = ranges_from(input, offsets, output);
    const Operand combine = op_from(op, Builtin::plus);
    detail::reduce(policy_from(execution), items, ranges, type, combine,
                   init_from(init, combine, type), iterator_from(output, "output", ranges.count));
  });
}

hipjit_status hipjit_argmin(const hipjit_execution* execution, const hipjit_array* input,
                            const hipjit_array* offsets, const hipjit_array* values,
                            const hipjit_array* positions, hipjit_op less) {
  return find_extremum(detail::Extremum::least, execution, input, offsets, values, positions, less);
}

hipjit_status hipjit_argmax(const hipjit_execution* execution, const hipjit_array* input,
                            const hipjit_array* offsets, const hipjit_array* values,
                            const hipjit_array* positions, hipjit_op less) {
  return find_extremum(detail::Extremum::greatest, execution, input, offsets, values, positions,
                       less);
}

hipjit_status hipjit_inclusive_scan(const hipjit_execution* execution, const hipjit_array* input,
                                    const hipjit_array* offsets, const hipjit_array* output,
                                    hipjit_op op, const void* init) {
  return guarded([&] { scan(false, execution, {}, nullptr, input, offsets, output, op, init); });
}

hipjit_status hipjit_exclusive_scan(const hipjit_execution* execution, const hipjit_array* input,
                                    const hipjit_array* offsets, const hipjit_array* output,
                                    hipjit_op op, const void* init) {
  return guarded([&] { scan(true, execution, {}, nullptr, input, offsets, output, op, init); });
}

hipjit_status hipjit_inclusive_scan_by_key(const hipjit_execution* execution,
                                           const hipjit_array* keys, const hipjit_array* input,
                                           const hipjit_array* output, hipjit_op equal,
                                           hipjit_op op, const void* init) {
  return guarded([&] {
    scan(false, execution, keys_for(input, keys), equal, input, nullptr, output, op, init);
  });
}

hipjit_status hipjit_exclusive_scan_by_key(const hipjit_execution* execution,
                                           const hipjit_array* keys, const hipjit_array* input,
                                           const hipjit_array* output, hipjit_op equal,
                                           hipjit_op op, const void* init) {
  return guarded([&] {
    scan(true, execution, keys_for(input, keys), equal, input, nullptr, output, op, init);
  });
}

hipjit_status hipjit_reduce_by_key(const hipjit_execution* execution, const hipjit_array* keys,
                                   const hipjit_array* input, const hipjit_array* keys_out,
                                   const hipjit_array* output, const hipjit_array* group_count,
                                   hipjit_op equal, hipjit_op op) {
  return guarded([&] {
    const Operand items = iterator_from(input, "input");
    const Operand results = iterator_from(output, "output", input->count);
    detail::reduce_by_key(policy_from(execution), keys_for(input, keys), items, input->count,
                          *results.item(), op_from(equal, Builtin::equal_to),
                          op_from(op, Builtin::plus),
                          iterator_from(keys_out, "keys_out", input->count), results,
                          positions_from(group_count, "group_count", 1, input->count + 1));
  });
}

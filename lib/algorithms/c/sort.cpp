#include <hipjit/sort.hpp>

#include "algorithms/c/glue.hpp"
#include "algorithms/plans/sort/sort.hpp"

using namespace hipjit;
using namespace hipjit::c;

hipjit_status hipjit_sort(const hipjit_execution* execution, const hipjit_array* keys,
                          const hipjit_array* offsets, const hipjit_array* values, hipjit_op less) {
  return guarded([&] {
    const Operand items = iterator_from(keys, "keys");
    detail::sort(policy_from(execution), items, keys->count, segments_from(keys, offsets),
                 values ? iterator_from(values, "values", keys->count) : Operand(),
                 op_from(less, Builtin::less));
  });
}

hipjit_status hipjit_argsort(const hipjit_execution* execution, const hipjit_array* keys,
                             const hipjit_array* offsets, const hipjit_array* indices,
                             hipjit_op less) {
  return guarded([&] {
    const Operand items = iterator_from(keys, "keys");
    detail::argsort(policy_from(execution), items, keys->count, segments_from(keys, offsets),
                    iterator_from(indices, "indices", keys->count), {},
                    op_from(less, Builtin::less));
  });
}

hipjit_status hipjit_top_k(const hipjit_execution* execution, const hipjit_array* keys,
                           const hipjit_array* offsets, int64_t k, const hipjit_array* top_keys,
                           const hipjit_array* top_indices, hipjit_op before) {
  return guarded([&] {
    const Operand items = iterator_from(keys, "keys");
    const Segments segments = segments_from(keys, offsets);
    const std::int64_t results = sorting::top_k_results(Ranges::of(keys->count, segments), k);
    const auto output = [&](const hipjit_array* array, const char* name) {
      return array ? iterator_from(array, name, results) : Operand::apply(adaptor::discard);
    };
    detail::top_k(policy_from(execution), items, keys->count, segments, k,
                  output(top_keys, "top_keys"), output(top_indices, "top_indices"),
                  op_from(before, Builtin::greater));
  });
}

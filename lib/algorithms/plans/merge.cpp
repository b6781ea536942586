#include <hipjit/merge.hpp>
#include "algorithms/plans/steps.hpp"
#include "algorithms/recorded/record_call.hpp"

namespace hipjit {

void detail::merge(const Policy& policy, const Merged& a, const Merged& b, const Merged& result,
                   const Operand& less) {
  record_call(detail::merge, policy, a, b, result, less);
  Call call(policy, {{a.keys, a.count},
                     {b.keys, b.count},
                     {a.values, a.count},
                     {b.values, b.count},
                     less,
                     {result.keys, result.count},
                     {result.values, result.count}});
  check_operator(less, item_type(a.keys));
  call.enqueue(MergeStep{a, b, result, less});
  call.finish();
}

}  // namespace hipjit

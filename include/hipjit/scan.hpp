// Prefix scans: of a range, of each row, of each segment, and of each run of equal keys. The output
// may be the input, and is left as it is outside all segments. The accumulator has the type of
// `init`; without one, the T of plus<T> or op<T>; and otherwise the input's type.
#pragma once

#include <hipjit/detail/ranges.hpp>

namespace hipjit {
namespace detail {

struct Scan {
  bool is_exclusive;
  const Type& type;
  const Operand& op;
  const Operand& init;  ///< A value. It may be empty if the scan is inclusive.
};

HIPJIT_API void scan(const Policy& policy, const Scan& how, const Operand& input,
                     const Ranges& ranges, const Operand& output);
HIPJIT_API void scan_by_key(const Policy& policy, const Scan& how, const Operand& keys,
                            const Operand& equal, const Operand& input, std::int64_t count,
                            const Operand& output);

template <class Input, class Output, class Op>
Output scan_each(const Policy& policy, const Input& first, const Ranges& ranges, Output result,
                 const Op& op) {
  scan(policy, {false, type_of<Accumulator<Op, Input>>(), describe(op), {}}, describe(first),
       ranges, describe(result));
  return result + ranges.items;
}

template <class Input, class Output, class Op, class T>
Output scan_each(const Policy& policy, const Input& first, const Ranges& ranges, Output result,
                 const Op& op, const T& init, bool is_exclusive = true) {
  scan(policy, {is_exclusive, type_of<T>(), describe(op), value_operand(init)}, describe(first),
       ranges, describe(result));
  return result + ranges.items;
}

}  // namespace detail

template <class Input, class Output, class Op = plus<>>
Output inclusive_scan(const Policy& policy, Input first, Input last, Output result,
                      const Op& op = {}) {
  return detail::scan_each(policy, first, detail::Ranges::whole(last - first), result, op);
}

template <class Input, class Output, class T, class Op>
Output inclusive_scan(const Policy& policy, Input first, Input last, Output result, T init,
                      const Op& op) {
  return detail::scan_each(policy, first, detail::Ranges::whole(last - first), result, op, init,
                           false);
}
HIPJIT_POLICY_IS_OPTIONAL(inclusive_scan);

template <class Input, class Output, class T = detail::ValueOf<Input>, class Op = plus<>>
Output exclusive_scan(const Policy& policy, Input first, Input last, Output result, T init = {},
                      const Op& op = {}) {
  return detail::scan_each(policy, first, detail::Ranges::whole(last - first), result, op, init);
}
HIPJIT_POLICY_IS_OPTIONAL(exclusive_scan);

template <class Input, class Output, class Op = plus<>>
Output segmented_inclusive_scan(const Policy& policy, Input first, Input last,
                                const Segments& segments, Output result, const Op& op = {}) {
  return detail::scan_each(policy, first, detail::Ranges::of(last - first, segments), result, op);
}
HIPJIT_POLICY_IS_OPTIONAL(segmented_inclusive_scan);

template <class Input, class Output, class T = detail::ValueOf<Input>, class Op = plus<>>
Output segmented_exclusive_scan(const Policy& policy, Input first, Input last,
                                const Segments& segments, Output result, T init = {},
                                const Op& op = {}) {
  return detail::scan_each(policy, first, detail::Ranges::of(last - first, segments), result, op,
                           init);
}
HIPJIT_POLICY_IS_OPTIONAL(segmented_exclusive_scan);

template <class Keys, class Input, class Output, class Equal = equal_to<>, class Op = plus<>>
Output inclusive_scan_by_key(const Policy& policy, Keys first, Keys last, Input values,
                             Output result, const Equal& equal = {}, const Op& op = {}) {
  detail::scan_by_key(policy,
                      {false, type_of<detail::Accumulator<Op, Input>>(), detail::describe(op), {}},
                      detail::describe(first), detail::describe(equal), detail::describe(values),
                      last - first, detail::describe(result));
  return result + (last - first);
}
HIPJIT_POLICY_IS_OPTIONAL(inclusive_scan_by_key);

template <class Keys, class Input, class Output, class T = detail::ValueOf<Input>,
          class Equal = equal_to<>, class Op = plus<>>
Output exclusive_scan_by_key(const Policy& policy, Keys first, Keys last, Input values,
                             Output result, T init = {}, const Equal& equal = {},
                             const Op& op = {}) {
  detail::scan_by_key(policy,
                      {true, type_of<T>(), detail::describe(op), detail::value_operand(init)},
                      detail::describe(first), detail::describe(equal), detail::describe(values),
                      last - first, detail::describe(result));
  return result + (last - first);
}
HIPJIT_POLICY_IS_OPTIONAL(exclusive_scan_by_key);

}  // namespace hipjit

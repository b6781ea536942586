// Stable merging: of equal keys, those of the first range come first.
#pragma once

#include <hipjit/execution.hpp>
#include <hipjit/iterators.hpp>

namespace hipjit {
namespace detail {

/// One input or the output of a merge. `values` may be empty.
struct Merged {
  const Operand& keys;
  const Operand& values;
  std::int64_t count;
};

HIPJIT_API void merge(const Policy& policy, const Merged& a, const Merged& b, const Merged& result,
                      const Operand& less);

}  // namespace detail

template <class First, class Second, class Output, class Less = less<>>
Output merge(const Policy& policy, First first1, First last1, Second first2, Second last2,
             Output result, const Less& compare = {}) {
  using detail::describe;
  const std::int64_t total = (last1 - first1) + (last2 - first2);
  detail::merge(policy, {describe(first1), {}, last1 - first1},
                {describe(first2), {}, last2 - first2}, {describe(result), {}, total},
                describe(compare));
  return result + total;
}
HIPJIT_POLICY_IS_OPTIONAL(merge);

template <class Keys1, class Keys2, class Values1, class Values2, class KeysOut, class ValuesOut,
          class Less = less<>>
pair<KeysOut, ValuesOut> merge_by_key(const Policy& policy, Keys1 first1, Keys1 last1, Keys2 first2,
                                      Keys2 last2, Values1 values1, Values2 values2,
                                      KeysOut keys_out, ValuesOut values_out,
                                      const Less& compare = {}) {
  using detail::describe;
  const std::int64_t total = (last1 - first1) + (last2 - first2);
  detail::merge(policy, {describe(first1), describe(values1), last1 - first1},
                {describe(first2), describe(values2), last2 - first2},
                {describe(keys_out), describe(values_out), total}, describe(compare));
  return {keys_out + total, values_out + total};
}
HIPJIT_POLICY_IS_OPTIONAL(merge_by_key);

}  // namespace hipjit

// Linear and binary searches. With `less` and `greater`, the order is that of the sorts, in which
// every NaN is greater than every number.
#pragma once

#include <hipjit/detail/ranges.hpp>
#include <hipjit/elementwise.hpp>

namespace hipjit {
namespace detail {

/// The position of the first flag that is set, or `count`. Stops soon after it.
HIPJIT_API std::int64_t find(const Policy& policy, const Operand& flags, std::int64_t count);
/// The positions of the first least and the first greatest item, or -1.
HIPJIT_API pair<std::int64_t, std::int64_t> find_extrema(const Policy& policy, const Operand& input,
                                                         std::int64_t count, const Operand& less);

/// As kernels::Bound.
enum class Bound { lower, upper, presence };

HIPJIT_API void find_bounds(const Policy& policy, Bound bound, const Operand& sorted,
                            std::int64_t length, const Operand& values, std::int64_t count,
                            const Operand& less, const Destination& output);

template <class Sorted, class T, class Less>
std::int64_t find_bound(const Policy& policy, Bound bound, const Sorted& first, const Sorted& last,
                        const T& value, const Less& less) {
  std::int64_t result = 0;
  find_bounds(policy, bound, describe(first), last - first, describe(make_constant_iterator(value)),
              1, describe(less), Destination::on_host(&result));
  return result;
}

}  // namespace detail

template <class Input, class Predicate>
Input find_if(const Policy& policy, Input first, Input last, const Predicate& predicate) {
  return first + detail::find(policy, detail::flags(first, predicate), last - first);
}
HIPJIT_POLICY_IS_OPTIONAL(find_if);

template <class Input, class Predicate>
Input find_if_not(const Policy& policy, Input first, Input last, const Predicate& predicate) {
  return hipjit::find_if(policy, first, last, hipjit::not_fn(predicate));
}
HIPJIT_POLICY_IS_OPTIONAL(find_if_not);

template <class Input, class T>
Input find(const Policy& policy, Input first, Input last, const T& value) {
  return hipjit::find_if(policy, first, last, placeholders::_1 == value);
}
HIPJIT_POLICY_IS_OPTIONAL(find);

template <class Input, class Predicate = identity<>>
bool any_of(const Policy& policy, Input first, Input last, const Predicate& predicate = {}) {
  return hipjit::find_if(policy, first, last, predicate) != last;
}
HIPJIT_POLICY_IS_OPTIONAL(any_of);

template <class Input, class Predicate = identity<>>
bool none_of(const Policy& policy, Input first, Input last, const Predicate& predicate = {}) {
  return !hipjit::any_of(policy, first, last, predicate);
}
HIPJIT_POLICY_IS_OPTIONAL(none_of);

template <class Input, class Predicate = identity<>>
bool all_of(const Policy& policy, Input first, Input last, const Predicate& predicate = {}) {
  return hipjit::find_if_not(policy, first, last, predicate) == last;
}
HIPJIT_POLICY_IS_OPTIONAL(all_of);

template <class First, class Second, class Equal = equal_to<>>
pair<First, Second> mismatch(const Policy& policy, First first, First last, Second second,
                             const Equal& equal = {}) {
  const auto pairs = make_zip_iterator(first, second);
  const std::ptrdiff_t same =
      hipjit::find_if_not(policy, pairs, pairs + (last - first), zip_function<Equal>(equal)) -
      pairs;
  return {first + same, second + same};
}
HIPJIT_POLICY_IS_OPTIONAL(mismatch);

template <class First, class Second, class Equal = equal_to<>>
bool equal(const Policy& policy, First first, First last, Second second, const Equal& same = {}) {
  return hipjit::mismatch(policy, first, last, second, same).first == last;
}
HIPJIT_POLICY_IS_OPTIONAL(equal);

template <class Input, class Less = less<>>
Input is_sorted_until(const Policy& policy, Input first, Input last, const Less& compare = {}) {
  return first + detail::find(policy,
                              detail::compose<bool>(detail::adaptor::descents, first, compare),
                              last - first);
}
HIPJIT_POLICY_IS_OPTIONAL(is_sorted_until);

template <class Input, class Less = less<>>
bool is_sorted(const Policy& policy, Input first, Input last, const Less& compare = {}) {
  return hipjit::is_sorted_until(policy, first, last, compare) == last;
}
HIPJIT_POLICY_IS_OPTIONAL(is_sorted);

template <class Input, class Predicate>
Input partition_point(const Policy& policy, Input first, Input last, const Predicate& predicate) {
  return hipjit::find_if_not(policy, first, last, predicate);
}
HIPJIT_POLICY_IS_OPTIONAL(partition_point);

template <class Input, class Predicate>
bool is_partitioned(const Policy& policy, Input first, Input last, const Predicate& predicate) {
  return hipjit::none_of(policy, hipjit::find_if_not(policy, first, last, predicate), last,
                         predicate);
}
HIPJIT_POLICY_IS_OPTIONAL(is_partitioned);

/// What min_element and max_element return, from one pass.
template <class Input, class Less = less<>>
pair<Input, Input> minmax_element(const Policy& policy, Input first, Input last,
                                  const Less& compare = {}) {
  const auto found = detail::find_extrema(policy, detail::describe(first), last - first,
                                          detail::describe(compare));
  if (found.first < 0) return {last, last};
  return {first + found.first, first + found.second};
}
HIPJIT_POLICY_IS_OPTIONAL(minmax_element);

// Each takes one value, or a range of values and an output for their positions or presence.
#define HIPJIT_BINARY_SEARCH(name, bound, answer)                                              \
  template <class Sorted, class T, class Less = less<>>                                        \
  auto name(const Policy& policy, Sorted first, Sorted last, const T& value,                   \
            const Less& compare = {}) {                                                        \
    const std::int64_t found = detail::find_bound(policy, bound, first, last, value, compare); \
    return answer;                                                                             \
  }                                                                                            \
  template <class Sorted, class Values, class Output, class Less = less<>>                     \
  Output name(const Policy& policy, Sorted first, Sorted last, Values values_first,            \
              Values values_last, Output result, const Less& compare = {}) {                   \
    detail::find_bounds(policy, bound, detail::describe(first), last - first,                  \
                        detail::describe(values_first), values_last - values_first,            \
                        detail::describe(compare), detail::describe(result));                  \
    return result + (values_last - values_first);                                              \
  }                                                                                            \
  HIPJIT_POLICY_IS_OPTIONAL(name)

HIPJIT_BINARY_SEARCH(lower_bound, detail::Bound::lower, first + found);
HIPJIT_BINARY_SEARCH(upper_bound, detail::Bound::upper, first + found);
HIPJIT_BINARY_SEARCH(binary_search, detail::Bound::presence, found != 0);
#undef HIPJIT_BINARY_SEARCH

template <class Sorted, class T, class Less = less<>>
pair<Sorted, Sorted> equal_range(const Policy& policy, Sorted first, Sorted last, const T& value,
                                 const Less& compare = {}) {
  return {hipjit::lower_bound(policy, first, last, value, compare),
          hipjit::upper_bound(policy, first, last, value, compare)};
}
HIPJIT_POLICY_IS_OPTIONAL(equal_range);

}  // namespace hipjit

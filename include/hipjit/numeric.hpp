// Reductions and scans of transformed items, differences and histograms.
#pragma once

#include <hipjit/copy.hpp>
#include <hipjit/reduce.hpp>
#include <hipjit/scan.hpp>

namespace hipjit {
namespace detail {

HIPJIT_API void adjacent_difference(const Policy& policy, const Operand& input, std::int64_t count,
                                    const Operand& op, const Operand& output);
/// Counts how often each number below `bins` occurs.
HIPJIT_API void histogram(const Policy& policy, const Operand& numbers, std::int64_t count,
                          const Operand& counts, std::int64_t bins);

template <class T, class Op>
T reduce_items(const Policy& policy, const Operand& items, std::int64_t count, T init,
               const Op& op) {
  reduce(policy, items, Ranges::whole(count), type_of<T>(), describe(op), value_operand(init),
         Destination::on_host(&init));
  return init;
}

}  // namespace detail

template <class Input, class Unary, class T, class Op>
T transform_reduce(const Policy& policy, Input first, Input last, const Unary& unary, T init,
                   const Op& op) {
  return detail::reduce_items(policy, detail::mapped(first, unary), last - first, init, op);
}
HIPJIT_POLICY_IS_OPTIONAL(transform_reduce);

template <class First, class Second, class T, class Sum = plus<>, class Product = multiplies<>>
T inner_product(const Policy& policy, First first, First last, Second second, T init,
                const Sum& sum = {}, const Product& product = {}) {
  return detail::reduce_items(
      policy,
      detail::compose<T>(detail::adaptor::transform, make_zip_iterator(first, second),
                         zip_function<Product>(product)),
      last - first, init, sum);
}
HIPJIT_POLICY_IS_OPTIONAL(inner_product);

template <class Input, class Predicate>
std::ptrdiff_t count_if(const Policy& policy, Input first, Input last, const Predicate& predicate) {
  const detail::Operand flags = detail::flags(first, predicate);
  if (last - first > INT32_MAX)
    return detail::reduce_items(policy, flags, last - first, std::ptrdiff_t{0}, plus<>{});
  return detail::reduce_items(policy, flags, last - first, 0, plus<>{});
}
HIPJIT_POLICY_IS_OPTIONAL(count_if);

template <class Input, class T>
std::ptrdiff_t count(const Policy& policy, Input first, Input last, const T& value) {
  return hipjit::count_if(policy, first, last, placeholders::_1 == value);
}
HIPJIT_POLICY_IS_OPTIONAL(count);

/// Accumulates in the type that `unary` returns; for text that names none, in the output's.
template <class Input, class Output, class Unary, class Op>
Output transform_inclusive_scan(const Policy& policy, Input first, Input last, Output result,
                                const Unary& unary, const Op& op) {
  constexpr bool asks_output = std::is_same_v<Unary, Operator<>> &&
                               !std::is_same_v<detail::ValueOf<Output>, detail::AnyValue>;
  using Value = std::conditional_t<asks_output, detail::ValueOf<Output>,
                                   typename detail::ResultOf<Unary, detail::ValueOf<Input>>::Type>;
  const transform_iterator<Unary, Input, Value> items(first, unary);
  return hipjit::inclusive_scan(policy, items, items + (last - first), result, op);
}
HIPJIT_POLICY_IS_OPTIONAL(transform_inclusive_scan);

template <class Input, class Output, class Unary, class T, class Op>
Output transform_exclusive_scan(const Policy& policy, Input first, Input last, Output result,
                                const Unary& unary, T init, const Op& op) {
  const transform_iterator<Unary, Input, T> items(first, unary);
  return hipjit::exclusive_scan(policy, items, items + (last - first), result, init, op);
}
HIPJIT_POLICY_IS_OPTIONAL(transform_exclusive_scan);

/// The first item, and then op(item, the one before). The output may be the input.
template <class Input, class Output, class Op = minus<>>
Output adjacent_difference(const Policy& policy, Input first, Input last, Output result,
                           const Op& op = {}) {
  detail::adjacent_difference(policy, detail::describe(first), last - first, detail::describe(op),
                              detail::describe(result));
  return result + (last - first);
}
HIPJIT_POLICY_IS_OPTIONAL(adjacent_difference);

/// Sets count i to the number of items for which `bin_of` gives i. Other results are left out.
template <class Input, class Counts, class BinOf = identity<>>
void histogram(const Policy& policy, Input first, Input last, Counts counts_first,
               Counts counts_last, const BinOf& bin_of = {}) {
  detail::histogram(policy, detail::mapped(first, bin_of), last - first,
                    detail::describe(counts_first), counts_last - counts_first);
}
HIPJIT_POLICY_IS_OPTIONAL(histogram);

/// With bins of equal width, from `lower` up to `upper`, which is left out.
template <class Input, class Counts>
void histogram_even(const Policy& policy, Input first, Input last, Counts counts_first,
                    Counts counts_last, double lower, double upper) {
  if (!(lower < upper) || !(upper - lower <= __DBL_MAX__))
    throw Error(ErrorKind::invalid_argument, "a histogram's bounds must be finite, and must rise");
  hipjit::histogram(policy, first, last, counts_first, counts_last,
                    detail::compose<void>(detail::adaptor::even_bins, detail::value_operand(lower),
                                          detail::value_operand(upper),
                                          detail::value_operand(counts_last - counts_first)));
}
HIPJIT_POLICY_IS_OPTIONAL(histogram_even);

}  // namespace hipjit

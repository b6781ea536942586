// The sorts of the C++ interface: each checks its arguments, and hands over to a plan.

#include <hipjit/sort.hpp>

#include "algorithms/plans/sort/sort.hpp"
#include "support/error.hpp"

namespace hipjit {
namespace {

/// Segments whose lengths only the device knows may be as long as all the items.
void check_indices(const Type& index, const detail::Ranges& ranges) {
  if (!is_integer(index) || index.kind == TypeKind::boolean) {
    fail(ErrorKind::invalid_argument, "indices must be integers, not {}", index.name);
  }
  const std::int64_t longest = sorting::longest(ranges);
  const std::size_t bits = 8 * index.size - (index.kind == TypeKind::signed_integer ? 1 : 0);
  if (bits < 63 && longest > std::int64_t{1} << bits) {
    fail(ErrorKind::invalid_argument, "{} cannot hold the indices of {} items", index.name,
         longest);
  }
}

}  // namespace

void detail::sort(const Policy& policy, const Operand& keys, std::int64_t count,
                  const Segments& segments, const Operand& values, const Operand& compare) {
  Call call(policy, {{keys, count}, {values, count}, {segments.offsets, segments.count}, compare});
  const auto ranges = Ranges::of(count, segments);
  check_operator(compare, item_type(keys));
  if (!sorting::is_empty(ranges)) sorting::enqueue_sort(call, keys, values, ranges, compare);
  call.finish();
}

void detail::argsort(const Policy& policy, const Operand& keys, std::int64_t count,
                     const Segments& segments, const Operand& indices, const Operand& compare) {
  Call call(policy, {{keys, count}, {indices, count}, {segments.offsets, segments.count}, compare});
  const auto ranges = Ranges::of(count, segments);
  check_operator(compare, item_type(keys));
  check_indices(item_type(indices), ranges);
  if (!sorting::is_empty(ranges)) sorting::enqueue_argsort(call, keys, indices, ranges, compare);
  call.finish();
}

void detail::top_k(const Policy& policy, const Operand& keys, std::int64_t count,
                   const Segments& segments, std::int64_t k, const Operand& top_keys,
                   const Operand& top_indices, const Operand& compare) {
  const auto ranges = Ranges::of(count, segments);
  const std::int64_t results = sorting::top_k_results(ranges, k);
  Call call(policy, {{keys, count},
                     {top_keys, results},
                     {top_indices, results},
                     {ranges.offsets, ranges.offset_count()},
                     compare});
  check_operator(compare, item_type(keys));
  if (top_indices.item()) check_indices(*top_indices.item(), ranges);
  if (results != 0) sorting::enqueue_top_k(call, keys, ranges, k, top_keys, top_indices, compare);
  call.finish();
}

}  // namespace hipjit

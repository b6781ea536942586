// The sorts of the C++ interface: each checks its arguments, and hands over to a plan.

#include <hipjit/sort.hpp>

#include "algorithms/sort/sort.hpp"
#include "support/error.hpp"

namespace hipjit {
namespace {

sorting::Division divided(std::int64_t count, const Segments& segments) {
  if (!segments.offsets.empty()) {
    if (!is_integer(item_type(segments.offsets))) {
      fail(ErrorKind::invalid_argument, "segment offsets must be integers, not {}", item_type(segments.offsets).name);
    }
    return {count, segments.count, 0, segments.offsets};
  }
  if (count <= 0) return {};
  if (segments.row_length <= 0 || count % segments.row_length != 0) {
    fail(ErrorKind::invalid_argument, "{} items do not make whole rows of {}", count, segments.row_length);
  }
  return {count, count / segments.row_length, segments.row_length, {}};
}

Use offsets_of(const Segments& segments) { return {segments.offsets, segments.count == 0 ? 0 : segments.count + 1}; }

/// Segments whose lengths only the device knows may be as long as all the items.
void check_indices(const Type& index, const sorting::Division& division) {
  if (!is_integer(index) || index.kind == TypeKind::boolean) {
    fail(ErrorKind::invalid_argument, "indices must be integers, not {}", index.name);
  }
  const std::int64_t longest = division.is_rows() ? division.row_length : division.items;
  const std::size_t bits = 8 * index.size - (index.kind == TypeKind::signed_integer ? 1 : 0);
  if (bits < 63 && longest > std::int64_t{1} << bits) {
    fail(ErrorKind::invalid_argument, "{} cannot hold the indices of {} items", index.name, longest);
  }
}

}  // namespace

void detail::sort(const Policy& policy, const Operand& keys, std::int64_t count,
                  const Segments& segments, const Operand& values, const Operand& compare) {
  Call call(policy, {{keys, count}, {values, count}, offsets_of(segments), compare});
  check_operator(compare, item_type(keys));
  const sorting::Division division = divided(count, segments);
  if (!division.is_empty()) sorting::enqueue_sort(call, keys, values, division, compare);
  call.finish();
}

void detail::argsort(const Policy& policy, const Operand& keys, std::int64_t count,
                     const Segments& segments, const Operand& indices, const Operand& compare) {
  Call call(policy, {{keys, count}, {indices, count}, offsets_of(segments), compare});
  check_operator(compare, item_type(keys));
  const sorting::Division division = divided(count, segments);
  check_indices(item_type(indices), division);
  if (!division.is_empty()) sorting::enqueue_argsort(call, keys, indices, division, compare);
  call.finish();
}

void detail::top_k(const Policy& policy, const Operand& keys, std::int64_t count,
                   const Segments& segments, std::int64_t k, const Operand& top_keys,
                   const Operand& top_indices, const Operand& compare) {
  const sorting::Division division = divided(count, segments);
  std::int64_t results = 0;
  if (k < 0 || __builtin_mul_overflow(division.segments, k, &results) || (division.is_rows() && k > segments.row_length)) {
    fail(ErrorKind::invalid_argument, "cannot take the top {} of {} items", k, division.is_rows() ? segments.row_length : count);
  }
  Call call(policy, {{keys, count}, {top_keys, results}, {top_indices, results}, offsets_of(segments), compare});
  check_operator(compare, item_type(keys));
  if (top_indices.item()) check_indices(*top_indices.item(), division);
  if (results != 0) sorting::enqueue_top_k(call, keys, division, k, top_keys, top_indices, compare);
  call.finish();
}

}  // namespace hipjit

#include "algorithms/ranges.hpp"

#include "support/error.hpp"

namespace hipjit {

Ranges Ranges::rows(std::int64_t items, std::int64_t row_length) {
  if (items == 0 && row_length == 0) return {0, 0, 0, {}};
  if (row_length <= 0 || items % row_length != 0) fail(ErrorKind::invalid_argument, "{} items do not make whole rows of {}", items, row_length);
  return {items, items / row_length, row_length, {}};
}

Ranges Ranges::segments(std::int64_t items, const Operand& offsets, std::int64_t offset_count) {
  if (offset_count < 0) fail(ErrorKind::invalid_argument, "the offsets end before they begin");
  if (!is_integer(item_type(offsets))) fail(ErrorKind::invalid_argument, "offsets must be integers, not {}", item_type(offsets).name);
  return {items, std::max<std::int64_t>(offset_count - 1, 0), 0, offsets};
}

Operand output_for(Call& call, const Destination& destination) {
  if (destination.host) return call.result(*destination.host_type, destination.host);
  return destination.iterator.empty() ? Operand::apply("discard") : destination.iterator;
}

}  // namespace hipjit

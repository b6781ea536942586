#include "algorithms/plans/ranges.hpp"

#include "support/error.hpp"

namespace hipjit {

Ranges Ranges::of(std::int64_t items, const Segments& segments) {
  if (!segments.offsets.empty()) {
    const Type& type = item_type(segments.offsets);
    if (segments.count < 0) fail(ErrorKind::invalid_argument, "the offsets end before they begin");
    if (!is_integer(type))
      fail(ErrorKind::invalid_argument, "offsets must be integers, not {}", type.name);
    return {items, segments.count, 0, segments.offsets};
  }
  const std::int64_t length = segments.row_length;
  if (items == 0 && length == 0) return {0, 0, 0, {}};
  if (length <= 0 || items % length != 0)
    fail(ErrorKind::invalid_argument, "{} items do not make whole rows of {}", items, length);
  return {items, items / length, length, {}};
}

Operand output_for(Call& call, const Destination& destination) {
  if (destination.host) return call.result(*destination.host_type, destination.host);
  return destination.iterator.empty() ? Operand::apply(adaptor::discard) : destination.iterator;
}

}  // namespace hipjit

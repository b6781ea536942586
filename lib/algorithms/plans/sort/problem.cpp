#include "algorithms/plans/sort/problem.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace hipjit::sorting {

const Type& word_type(std::size_t width) {
  static const auto types = [] {
    std::array<const Type*, 6> made = {};
    for (std::size_t i = 0; i < made.size(); ++i) made[i] = &detail::opaque_type(1U << i, 1U << i);
    return made;
  }();
  return *types[std::countr_zero(width)];
}

std::size_t Column::width() const {
  const auto address = [](const Operand& iterator) {
    return iterator.empty() ? 0 : reinterpret_cast<std::uintptr_t>(iterator.contiguous());
  };
  return std::max(access_width(type->size | address(input) | address(output)), type->alignment);
}

Operand Column::operand(void* scratch) const {
  if (!type) return none();
  return applied_as(adaptor::column, word_type(width()), or_none(input), output,
                    Operand::address(*type, scratch, false));
}

Operand segments_operand(const Ranges& ranges) {
  return applied(adaptor::sort_segments, nullptr, or_none(ranges.offsets), ranges.count,
                 ranges.row_length, ranges.items);
}

Operand Problem::records(void* key_scratch, void* value_scratch) const {
  return applied(adaptor::records, nullptr, keys.operand(key_scratch),
                 values.operand(value_scratch), compare, or_none(items));
}

std::size_t ScratchLayout::add(std::int64_t count, std::size_t item_size) {
  constexpr std::int64_t k_alignment = 256;
  const std::size_t place = m_size;
  m_size += divide_up(count * static_cast<std::int64_t>(item_size), k_alignment) * k_alignment;
  return place;
}

void ScratchLayout::allocate(Call& call, std::size_t at_least) {
  const std::size_t bytes = std::max(m_size, at_least);
  if (bytes != 0) m_address = reinterpret_cast<std::uintptr_t>(call.scratch(bytes));
}

}  // namespace hipjit::sorting

#include "algorithms/plans/sort/problem.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

namespace hipjit::sorting {

const Type& word_type(std::size_t width) {
  static const auto types = [] {
    std::array<const Type*, 6> made = {};
    for (std::size_t i = 0; i < made.size(); ++i) made[i] = &detail::opaque_type(1U << i, 1U << i);
    return made;
  }();
  return *types[std::countr_zero(width)];
}

Operand Column::operand(void* scratch) const {
  if (!type) return none();
  const auto address = [](const Operand& iterator) {
    return iterator.empty() ? 0 : reinterpret_cast<std::uintptr_t>(iterator.contiguous());
  };
  // The alignment that all its items in memory have.
  const std::size_t width =
      std::max(access_width(type->size | address(input) | address(output)), type->alignment);
  return applied_as(adaptor::column, word_type(width), or_none(input), output,
                    Operand::address(*type, scratch, false));
}

Operand segments_operand(const Ranges& ranges) {
  return applied(adaptor::sort_segments, nullptr, or_none(ranges.offsets), ranges.count,
                 ranges.row_length, ranges.items);
}

bool Problem::has_plain_keys() const {
  const Type& key = *keys.type;
  return has_built_in_order() && items.empty() && key.size <= 8 &&
         (is_integer(key) || key.kind == TypeKind::floating) &&
         (!compare.root().type || compare.root().type == &key);
}

int Problem::ordering_bits() const {
  const int all = 8 * keys.item_size();
  return compare.is(adaptor::by_bits) ? std::min(all, compare.root().number) : all;
}

Operand Problem::records(void* key_scratch, void* value_scratch) const {
  return applied(adaptor::records, nullptr, keys.operand(key_scratch),
                 values.operand(value_scratch), compare, or_none(items));
}

std::size_t ScratchLayout::add(std::int64_t count, std::size_t item_size) {
  constexpr std::int64_t k_alignment = 256;
  const std::size_t offset = m_size;
  m_size += divide_up(count * static_cast<std::int64_t>(item_size), k_alignment) * k_alignment;
  return offset;
}

void ScratchLayout::allocate(Call& call, std::size_t at_least) {
  const std::size_t bytes = std::max(m_size, at_least);
  if (bytes != 0) m_address = reinterpret_cast<std::uintptr_t>(call.scratch(bytes));
}

bool fits_beside_items(const Problem& problem, std::size_t table_bytes) {
  // A little is left for aligning the arrays.
  const std::size_t item_bytes = problem.ranges.items * problem.record_size();
  return item_bytes < 1 << 20 || table_bytes <= item_bytes / 10 - item_bytes / 1000;
}

bool is_movable(const Type& item, int limit) {
  // A large item that is not made of whole words would take a register for each of its bytes.
  const bool is_of_words = item.size % 4 == 0 && item.alignment >= 4;
  return item.alignment <= 32 &&
         (item.size <= 40 || (is_of_words && std::cmp_less_equal(item.size, limit)));
}

void enqueue_selection_rounds(
    Call& call, const Problem& problem, int k, const Slicing& slicing,
    const std::function<void(const Operand& records, const SelectionRound&)>& launch) {
  constexpr std::int64_t k_longest_slice = 1 << 29;  // The kernels count in an int.
  const std::int64_t rows = problem.ranges.count;
  const auto slices_of = [&](std::int64_t length) {
    return std::max(std::min(divide_up(slicing.workers, rows), length / slicing.least_length),
                    divide_up(length, k_longest_slice));
  };

  std::int64_t candidates = 0;
  for (std::int64_t slices = slices_of(problem.ranges.row_length); slices > 1;
       slices = slices_of(slices * k)) {
    candidates += rows * slices * k;
  }
  ScratchLayout scratch;
  const std::size_t keys = scratch.add(candidates, problem.keys.item_size());
  const std::size_t indices = scratch.add(candidates, problem.values.item_size());
  scratch.allocate(call, 0);
  const Operand records = problem.records(scratch.at(keys), scratch.at(indices));

  SelectionRound round = {
      .rows = rows, .row_length = problem.ranges.row_length, .k = k, .source = Buffer::input};
  for (std::int64_t used = 0; round.slices != 1;) {
    round.slices = slices_of(round.row_length);
    round.slice_length = round.row_length / round.slices / 64 * 64;
    round.target = round.slices == 1 ? Buffer::output : Buffer::scratch;
    round.target_begin = round.slices == 1 ? 0 : used;
    launch(records, round);

    round.source = Buffer::scratch;
    round.source_begin = used;
    round.row_length = round.slices * k;
    used += rows * round.row_length;
  }
}

}  // namespace hipjit::sorting

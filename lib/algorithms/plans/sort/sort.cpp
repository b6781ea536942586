#include "algorithms/plans/sort/sort.hpp"

#include <algorithm>
#include <optional>

#include "algorithms/plans/map.hpp"

namespace hipjit::sorting {
namespace {

constexpr KernelTemplate k_gather{"kernels/sort/move.hpp", "sort::gather"};

/// The positions of all items, in scratch memory.
Column numbered_positions(Call& call, std::int64_t items) {
  const Type& position = items >> 32 == 0 ? type_of<std::uint32_t>() : type_of<std::uint64_t>();
  Column column = {&position, call.buffer(position, items)};
  enqueue_map(call, counting(position), items, column.output);
  return column;
}

/// Reorders an iterator's items by their sorted positions, through a spare copy.
class Reordering {
 public:
  Reordering(Call& call, const Operand& items, const Operand& positions, std::int64_t count)
      : m_call(call), m_items(items), m_word(&item_type(items)), m_count(count) {
    if (void* const address = items.contiguous()) {
      const std::size_t width =
          access_width(m_word->size | reinterpret_cast<std::uintptr_t>(address));
      m_words = static_cast<int>(m_word->size / width);
      m_word = &word_type(width);
      m_items = Operand::pointer(*m_word, address);
    }
    m_positions = positions;
    const KernelSpec there = kernel(nullptr, Direction::out);
    const KernelSpec back = kernel(nullptr, Direction::back);
    call.prepare({&there, &back});
  }

  std::size_t spare_bytes() const { return m_word->size * m_words * m_count; }

  void enqueue(void* spare) {
    for (const Direction direction : {Direction::out, Direction::back}) {
      m_call.launch(kernel(spare, direction), divide_up(m_count, block_items()));
    }
  }

 private:
  enum class Direction { out, back };

  int block_items() const {
    return std::max((m_call.is_host_shaped() ? 16384 : 1024) / m_words, 1);
  }

  KernelSpec kernel(void* spare, Direction direction) const {
    const Operand copy = Operand::pointer(*m_word, spare);
    KernelSpec result(k_gather, m_call.is_host_shaped() ? 1 : 256);
    result.set("words", m_words).set("block_items", block_items());
    if (direction == Direction::out) return result.pass(m_items, m_positions, copy, m_count);
    return result.pass(copy, counting(type_of<std::int64_t>()), m_items, m_count);
  }

  Call& m_call;
  Operand m_items;
  Operand m_positions;
  const Type* m_word;
  int m_words = 1;
  std::int64_t m_count;
};

}  // namespace

bool moves_directly(const Call& call, const Type& item) {
  const int limit = call.tuning(call.is_host_shaped() ? "host_sort" : "comparison_sort",
                                item.size)["moved_bytes"];
  // A large item that is not made of whole words would take a register for each of its bytes.
  return item.size <= 40 ? item.alignment <= 32
                         : item.size <= static_cast<std::size_t>(limit) && item.size % 4 == 0 &&
                               item.alignment <= 32 && item.alignment >= 4;
}

void* enqueue_direct_sort(Call& call, const Problem& problem) {
  return call.is_host_shaped() ? enqueue_host_sort(call, problem)
                               : enqueue_device_sort(call, problem);
}

void enqueue_sort(Call& call, const Operand& keys, const Operand& values, const Ranges& ranges,
                  const Operand& compare) {
  Problem problem = {.keys = {&item_type(keys), keys}, .compare = compare, .ranges = ranges};
  if (!values.empty()) problem.values = {&item_type(values), values};
  if (is_tallied(call, problem)) return enqueue_tally(call, problem);
  const bool has_large_keys = !moves_directly(call, *problem.keys.type);
  if (!has_large_keys && (values.empty() || moves_directly(call, *problem.values.type))) {
    enqueue_direct_sort(call, problem);
    return;
  }

  const Column positions = numbered_positions(call, ranges.items);
  std::optional<Reordering> reorderings[2];
  if (!values.empty()) reorderings[0].emplace(call, values, positions.output, ranges.items);
  if (has_large_keys) {
    reorderings[1].emplace(call, keys, positions.output, ranges.items);
    problem.items = keys;
    problem.keys = positions;
    problem.values = {};
  } else {
    problem.values = positions;
  }
  for (const auto& reordering : reorderings) {
    if (reordering)
      problem.reused_bytes = std::max(problem.reused_bytes, reordering->spare_bytes());
  }
  void* const spare = enqueue_direct_sort(call, problem);
  for (auto& reordering : reorderings) {
    if (reordering) reordering->enqueue(spare);
  }
}

Problem argsort_problem(Call& call, const Operand& keys, const Type& index, const Ranges& ranges,
                        const Operand& compare) {
  Problem problem = {.keys = {.type = &item_type(keys), .input = keys},
                     .values = {.type = &index, .input = applied(adaptor::positions, nullptr)},
                     .compare = compare,
                     .ranges = ranges};
  if (!moves_directly(call, *problem.keys.type)) {
    problem.items = keys;
    problem.keys = numbered_positions(call, ranges.items);
  }
  return problem;
}

void enqueue_argsort(Call& call, const Operand& keys, const Operand& indices, const Ranges& ranges,
                     const Operand& compare) {
  Problem problem = argsort_problem(call, keys, item_type(indices), ranges, compare);
  problem.values.output = indices;
  if (problem.items.empty()) {
    problem.keys.output = sorts_on_chip(call, problem)
                              ? applied(adaptor::discard, nullptr)
                              : call.buffer(*problem.keys.type, ranges.items);
  }
  enqueue_direct_sort(call, problem);
}

}  // namespace hipjit::sorting

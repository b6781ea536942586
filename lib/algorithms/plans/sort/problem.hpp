// What is to be sorted, as the plans of every device see it.
#pragma once

#include <hipjit/detail/ranges.hpp>
#include <hipjit/kernels/interface/sort/records.hpp>

#include <cstdint>
#include <functional>
#include <limits>

#include "algorithms/dispatch/call.hpp"

namespace hipjit::sorting {

using namespace kernels::sort;
using detail::Ranges;

/// The greatest power of two, up to 16, that divides `bytes`.
constexpr std::size_t access_width(std::size_t bytes) { return (bytes | 16) & (0 - (bytes | 16)); }

/// Bytes with the size and alignment `width`, a power of two up to 32.
const Type& word_type(std::size_t width);

/// The keys, or the values. Without a type there are none.
struct Column {
  const Type* type = nullptr;
  Operand output;
  Operand input;  ///< Empty for a sort in place.

  int item_size() const { return type ? static_cast<int>(type->size) : 0; }
  /// For the kernels, with `scratch` as its third buffer.
  Operand operand(void* scratch) const;
};

inline bool is_rows(const Ranges& ranges) { return ranges.offsets.empty(); }
inline bool is_one_range(const Ranges& ranges) { return is_rows(ranges) && ranges.count == 1; }
inline bool is_empty(const Ranges& ranges) { return ranges.items == 0 || ranges.count == 0; }
/// The most items that one of the ranges can have.
inline std::int64_t longest(const Ranges& ranges) {
  return is_rows(ranges) ? ranges.row_length : ranges.items;
}
/// For the kernels.
Operand segments_operand(const Ranges& ranges);

struct Problem {
  Column keys;
  Column values;
  Operand compare;
  Operand items;  ///< If not empty, the keys are positions in it, and `compare` is for its items.
  Ranges ranges;
  /// Only so many items from each segment's start need be right. The others may be anything.
  std::int64_t wanted = std::numeric_limits<std::int64_t>::max();
  /// If not negative, the items before this position and those after it may stay unsorted.
  std::int64_t nth = -1;
  /// Scratch memory that the caller uses afterwards, and that the sort's own may overlap.
  std::size_t reused_bytes = 0;

  bool has_built_in_order() const {
    return compare.is(Builtin::less) || compare.is(Builtin::greater) ||
           compare.is(adaptor::by_bits);
  }
  /// Whether the keys are numbers of up to 64 bits in their own order, with no conversion first.
  /// A key's prefix then says everything, and no code of the user's computes it.
  bool has_plain_keys() const;
  /// Of such keys: how many bits can decide their order.
  int ordering_bits() const;
  int record_size() const { return keys.item_size() + values.item_size(); }
  /// For the kernels. The scratch arrays may be null if no kernel reaches for them.
  Operand records(void* key_scratch, void* value_scratch) const;
};

/// Lays arrays out in one block of scratch memory, so that a sort gets all its memory or none.
class ScratchLayout {
 public:
  /// Returns the array's offset, for at().
  std::size_t add(std::int64_t count, std::size_t item_size);
  std::size_t size() const { return m_size; }
  void allocate(Call& call, std::size_t at_least);

  template <class T = void>
  T* at(std::size_t offset) const {
    return reinterpret_cast<T*>(m_address + offset);
  }

 private:
  std::size_t m_size = 0;
  std::uintptr_t m_address = 0;
};

/// Whether tables of that size keep the promise that scratch memory is one copy of the items and,
/// beyond a size that anyone can spare, at most a tenth more.
bool fits_beside_items(const Problem& problem, std::size_t table_bytes);

/// Whether items are small enough to move in every pass, if up to `limit` bytes may.
bool is_movable(const Type& item, int limit);

/// What top-k for a small k asks of a kernel that selects from slices.
struct Slicing {
  std::int64_t workers;       ///< Slices that the device works on at once.
  std::int64_t least_length;  ///< Of a slice.
};

/// Each round cuts the rows into slices, until a row's candidates are few enough for one.
void enqueue_selection_rounds(
    Call& call, const Problem& problem, int k, const Slicing& slicing,
    const std::function<void(const Operand& records, const SelectionRound&)>& launch);

/// What differs between a GPU and the plain CPU. A call chooses one of the two below.
struct SortPlan {
  /// Whether items of this type move in every pass. Larger ones move once, after their positions
  /// have been sorted.
  bool (*moves_directly)(const Call& call, const Type& item);
  /// Whether the sort is one kernel that never reads its output back.
  bool (*sorts_on_chip)(const Call& call, const Problem& problem);
  /// Enqueues a whole sort of items that move directly, and returns the memory of
  /// Problem::reused_bytes. Nothing that the caller owns is written until every kernel is compiled
  /// and all memory is allocated.
  void* (*enqueue_sort)(Call& call, const Problem& problem);
  /// Enqueues top-k of rows into the problem's outputs, or returns false if only a sort will do.
  bool (*try_top_k)(Call& call, const Problem& problem, std::int64_t k);
  /// The threads and the words of a block that gathers.
  int gather_threads;
  int gather_words;
};

extern const SortPlan k_gpu_plan;
extern const SortPlan k_cpu_plan;

}  // namespace hipjit::sorting

// What is to be sorted, as the plans see it.
#pragma once

#include <hipjit/detail/ranges.hpp>

#include <cstdint>
#include <limits>

#include "../../../../kernels/sort/work.hpp"
#include "algorithms/dispatch/call.hpp"

namespace hipjit::sorting {

/// The greatest power of two, up to 16, that divides `bytes`.
constexpr std::size_t access_width(std::size_t bytes) { return (bytes | 16) & (0 - (bytes | 16)); }

/// Bytes with the size and alignment `width`, a power of two up to 32.
const Type& word_type(std::size_t width);

/// The keys, or the values. Without a type there are none.
struct Column {
  const Type* type = nullptr;
  Operand output;
  Operand input;  ///< Empty for a sort in place.

  std::size_t item_size() const { return type ? type->size : 0; }
  /// The alignment that all its items in memory have.
  std::size_t width() const;
  /// For the kernels, with `scratch` as its third place.
  Operand operand(void* scratch) const;
};

namespace work = kernels::sort;
using detail::Ranges;

inline bool is_rows(const Ranges& ranges) { return ranges.offsets.empty(); }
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
  /// Scratch memory that the caller uses afterwards, and that the sort's own may overlap.
  std::size_t reused_bytes = 0;

  bool has_built_in_order() const {
    return compare.is(Builtin::less) || compare.is(Builtin::greater);
  }
  /// The same, and with no conversion to another type first.
  bool orders_keys_by_value() const {
    return has_built_in_order() && (!compare.root().type || compare.root().type == keys.type);
  }
  std::size_t record_size() const { return keys.item_size() + values.item_size(); }
  /// For the kernels. The scratch arrays may be null if no kernel reaches for them.
  Operand records(void* key_scratch, void* value_scratch) const;
};

/// Lays arrays out in one block of scratch memory, so that a sort gets all its memory or none.
class ScratchLayout {
 public:
  /// Returns the array's place, for at().
  std::size_t add(std::int64_t count, std::size_t item_size);
  std::size_t size() const { return m_size; }
  void allocate(Call& call, std::size_t at_least);

  template <class T = void>
  T* at(std::size_t place) const {
    return reinterpret_cast<T*>(m_address + place);
  }

 private:
  std::size_t m_size = 0;
  std::uintptr_t m_address = 0;
};

/// A struct of kernels/sort/work.hpp as a kernel argument. `spelling` is a literal.
template <class T>
Operand work_operand(const char* spelling, const T& value) {
  static const Type& type =
      detail::portable_type(spelling, "kernels/sort/work.hpp", sizeof(T), alignof(T));
  return Operand::value(type, &value);
}

// Each enqueues a whole sort, and returns the memory of Problem::reused_bytes. Nothing that the
// caller owns is written until every kernel is compiled and all memory is allocated.
void* enqueue_device_sort(Call& call, const Problem& problem);
void* enqueue_host_sort(Call& call, const Problem& problem);

/// Whether a device sort of rows this long is one kernel, which never reads its output back.
bool sorts_on_chip(const Call& call, const Problem& problem);

}  // namespace hipjit::sorting

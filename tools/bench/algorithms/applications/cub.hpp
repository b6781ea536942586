// A current CUB, called as its users call it: with scratch memory allocated beforehand, 32-bit
// counts, a double buffer and the keys' range of bits.
#pragma once

#include "peers/device.hpp"

namespace bench {

template <class Key, class Value>
struct Columns {
  Buffer<Key> keys;
  Buffer<Value> values;

  static Columns blank(std::size_t count) { return {Buffer<Key>(count), Buffer<Value>(count)}; }
};

/// Sorts by the lowest `bits`, overwriting both buffers. Sets `*sorted` to whichever has the
/// result.
template <class Key, class Value>
Action cub_sort(const Columns<Key, Value>& input, const Columns<Key, Value>& spare, int bits,
                const Columns<Key, Value>** sorted);

/// A stable descending sort of each row, to check a top-k against.
void cub_sort_rows(const Columns<float, std::int32_t>& input,
                   const Columns<float, std::int32_t>& sorted, int rows);

enum class RowSort { segmented, radix };

/// CUB's top-k is unordered, so a sort of the k follows. It breaks ties in no particular order.
/// Key is float, or std::uint16_t for the bits of a bfloat16.
template <class Key>
Action cub_top_k(const Buffer<Key>& keys, int rows, const Columns<Key, std::int32_t>& top,
                 RowSort sort);

Action cub_histogram(const Buffer<std::uint32_t>& numbers, const Buffer<std::uint32_t>& counts);
Action cub_lower_bounds(const Buffer<std::uint32_t>& sorted, const Buffer<std::uint32_t>& values,
                        const Buffer<std::uint32_t>& bounds, bool are_values_sorted);

}  // namespace bench

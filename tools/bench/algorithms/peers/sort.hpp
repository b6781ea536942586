// CUB's and Thrust's sorts, each in its best form: scratch allocated beforehand and 32-bit counts.
// CUB's leave their input as it is. All are stable, so their output can be compared bit for bit.
#pragma once

#include <array>

#include "device.hpp"

namespace bench {

template <int Bytes>
struct alignas(Bytes % 16 == 0 ? 16 : 4) Record {
  std::int32_t group;
  float weight;
  std::array<std::uint32_t, Bytes / 4 - 2> payload;
};

enum class Fields { weight, group_and_weight };

template <class Key>
Action cub_radix_sort(const Buffer<Key>& in, const Buffer<Key>& out);

template <class Key, class Value>
struct Pairs {
  Buffer<Key> keys;
  Buffer<Value> values;
};
using IntegerPairs = Pairs<std::uint32_t, std::uint32_t>;
using FloatPairs = Pairs<float, std::int32_t>;

Action cub_radix_sort(const IntegerPairs& in, const IntegerPairs& out);
/// With a decomposer.
Action cub_radix_sort(const Buffer<Record<16>>& in, const Buffer<Record<16>>& out, Fields fields);

template <class Key>
Action cub_merge_sort(const Buffer<Key>& in, const Buffer<Key>& out);
template <int Bytes, Fields Compared>
Action cub_merge_sort(const Buffer<Record<Bytes>>& in, const Buffer<Record<Bytes>>& out);

Action cub_segmented_sort(const FloatPairs& in, const FloatPairs& out,
                          const Buffer<std::int32_t>& offsets);
Action cub_segmented_radix_sort(const FloatPairs& in, const FloatPairs& out,
                                const Buffer<std::int32_t>& offsets);

enum class Allocator { standard, caching };

/// Sorts in place, and has finished when it returns.
Action thrust_sort(const Buffer<std::uint32_t>& keys, Allocator allocator);

}  // namespace bench

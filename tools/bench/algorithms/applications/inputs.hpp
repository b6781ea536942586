// Inputs modelled on what applications sort, select from and count. They are made on the device,
// and depend only on their size.
#pragma once

#include "peers/device.hpp"

namespace bench {

enum class Ids {
  morton,      ///< Space-filling codes of points in 64 clusters, as a tree builder sorts.
  zipf,        ///< Ids whose frequency falls with their rank, as an embedding's gradient sorts.
  cells,       ///< The cells of particles that were sorted, of which one in ten has since moved.
  tile_depth,  ///< A tile's number above a positive float's 32 bits, as a splat renderer sorts.
  edges,       ///< A graph's edges: a source above 32 bits for the target, both drawn as `zipf`.
  timestamps,  ///< Nanoseconds of one busy stretch of time, which arrive a little out of order.
  rising,      ///< Evenly spread, and sorted.
};

/// All bits from `bits` up are the same in every id. T is a 32-bit or 64-bit unsigned integer.
template <class T>
Buffer<T> ids(Ids kind, std::size_t count, int bits);

enum class Scores {
  logits,       ///< Normally distributed.
  skewed,       ///< Log-normally distributed, like prices or file sizes.
  activations,  ///< Zero, but for one in a thousand.
};

/// With `is_bfloat16`, each float is one that a bfloat16 holds exactly.
Buffer<float> scores(Scores kind, std::size_t count, bool is_bfloat16 = false);
/// The upper half of each float.
Buffer<std::uint16_t> bfloat16_bits(const Buffer<float>& floats);

}  // namespace bench

// What the single-pass kernels share: scan, select and reduce by key. Each block works on one tile,
// and learns what came before it through mailboxes in device memory.
#pragma once

#include <hipjit/kernels/interface/kernel.hpp>

namespace hipjit::kernels {

/// The start of a kernel's zeroed memory. The mailboxes follow it.
struct alignas(256) TileCounters {
  unsigned tickets;
  alignas(128) unsigned departures;
};

/// A mailbox has an 8-byte cell for each 4 bytes of its value.
HIPJIT_PORTABLE constexpr Index cells_in_mailbox(meta::Size value_bytes) {
  return static_cast<Index>(divide_up(value_bytes, 4));
}

/// Rows of `length` items, each cut into `tiles` tiles with a look-back of its own.
struct Tiling {
  Index length;
  unsigned tiles;
  int tile_length;
  TileCounters* counters;  ///< Null if no tile needs a prefix.
  int cells_to_reset;      ///< So many cells of mailboxes are left zero for the next call.

  /// One for each node of the look-back's tree, whose nodes have at least 32 children.
  HIPJIT_PORTABLE constexpr unsigned mailboxes_in_row() const { return tiles + tiles / 31; }
};

}  // namespace hipjit::kernels

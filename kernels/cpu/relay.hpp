// How CPU cores that each work on a tile pass one value from tile to tile.
#pragma once

#include <hipjit/kernels/thread/mailbox.hpp>

namespace hipjit::kernels {

/// Leaves the counters and mailboxes zero, if every tile but the first takes its value.
template <class T>
struct Relay {
  TileCounters* counters;
  /// Drawn in the order in which blocks start, so the tile before is already under way.
  Index tile;

  /// `memory` is null if no tile needs a value.
  HIPJIT_INLINE explicit Relay(TileCounters* memory)
      : counters(memory),
        tile(counters ? arrive(&counters->tickets, static_cast<unsigned>(block_count()))
                      : block_id()) {}

  HIPJIT_INLINE T take() const {
    Mailbox<T>& mailbox = mailboxes_after<T>(counters)[tile - 1];
    bool unused = false;
    const T value = mailbox.await(unused);
    for (unsigned long& cell : mailbox.cells) store_relaxed(&cell, 0);
    return value;
  }
  HIPJIT_INLINE void pass_on(const T& value) const {
    mailboxes_after<T>(counters)[tile].post(value);
  }
};

}  // namespace hipjit::kernels

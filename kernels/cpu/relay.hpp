// How CPU cores that each work on a tile pass one value from tile to tile.
#pragma once

#include <hipjit/kernels/block/look_back.hpp>

namespace hipjit::kernels {

/// Leaves the counters and mailboxes zero, if every tile but the first takes its value.
template <class T>
struct Relay {
  ScanCounters* counters;
  /// Drawn in the order in which blocks start, so the tile before is already under way.
  Index tile;

  /// `memory` is null if no tile needs a value.
  HIPJIT_INLINE explicit Relay(void* memory)
      : counters(static_cast<ScanCounters*>(memory)),
        tile(counters ? arrive(&counters->tickets, static_cast<unsigned>(block_count()))
                      : block_id()) {}

  HIPJIT_INLINE T take() const {
    Mailbox<T>& mailbox = counters->mailboxes<T>()[tile - 1];
    bool unused = false;
    const T value = mailbox.await(unused);
    for (unsigned long& cell : mailbox.cells) store_relaxed(&cell, 0);
    return value;
  }
  HIPJIT_INLINE void pass_on(const T& value) const { counters->mailboxes<T>()[tile].post(value); }
};

}  // namespace hipjit::kernels

// How the blocks of a single-pass kernel pass values to each other while it runs.
#pragma once

#include <hipjit/kernels/interface/tiling.hpp>
#include <hipjit/kernels/platform/bytes.hpp>

namespace hipjit::kernels {

/// One value and one bit, passed between blocks. Each word carries its own flag, so nothing needs
/// a fence.
template <class T>
struct Mailbox {
  static constexpr int count = cells_in_mailbox(sizeof(T));
  static constexpr int unroll = Words<T>::unroll;
  /// Pairs of cells are polled together, which halves the load on their cache line.
  static constexpr int together = count % 2 == 0 ? 2 : 1;
  static constexpr unsigned long posted = 1UL << 32;
  static constexpr unsigned long marked = 1UL << 33;

  unsigned long cells[count];

  HIPJIT_INLINE void post(const T& value, bool bit = false) {
    const auto bits = Words<T>::of(value);
#pragma unroll unroll
    for (int i = 0; i < count; ++i)
      store_relaxed(&cells[i], (bit ? posted | marked : posted) | bits.words[i]);
  }

  HIPJIT_INLINE T await(bool& bit) const {
    Words<T> bits;
    for (;; pause()) {
      unsigned long all = posted | marked;
#pragma unroll unroll
      for (int i = 0; i < count; i += together) {
        unsigned long seen[together];
        load_relaxed(&cells[i], seen);
#pragma unroll
        for (int j = 0; j < together; ++j) {
          bits.words[i + j] = static_cast<unsigned>(seen[j]);
          all &= seen[j];
        }
      }
      bit = (all & marked) != 0;
      if ((all & posted) != 0) return bits.value();
    }
  }
};

template <class T>
HIPJIT_INLINE Mailbox<T>* mailboxes_after(TileCounters* counters) {
  return reinterpret_cast<Mailbox<T>*>(counters + 1);
}

}  // namespace hipjit::kernels

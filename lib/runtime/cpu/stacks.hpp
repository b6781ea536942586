// The stacks on which a block's threads run. A guard page below each turns an overflow into a
// fault; kernels probe every page of a large frame, so that they cannot step over it.
#pragma once

#include <cstddef>
#include <memory>

namespace hipjit::cpu {

/// The stacks of one block's threads. Only the pages that get used take memory.
class Stacks {
 public:
  Stacks(unsigned count, std::size_t size);
  Stacks(const Stacks&) = delete;
  Stacks& operator=(const Stacks&) = delete;
  ~Stacks();

  /// Replaces `stacks`, which may be null, unless it has as many stacks of at least that size.
  static void reserve(std::unique_ptr<Stacks>& stacks, unsigned count, std::size_t size);

  /// Takes back what AddressSanitizer has marked in frames that will never return.
  void forget_frames() const;

  /// Staggered, so that the stacks' tops do not all compete for the same cache sets.
  void* top(unsigned index) const {
    return m_memory + (index + 1) * m_size - index * k_stagger % k_stagger_range;
  }

 private:
  // An odd number of cache lines, over a range that spans the sets of a level 2 cache.
  static constexpr std::size_t k_stagger = 5 * 64;
  static constexpr std::size_t k_stagger_range = 64 << 10;

  unsigned m_count;
  std::size_t m_size;
  std::byte* m_memory;
  bool m_is_guarded;
};

}  // namespace hipjit::cpu

#pragma once

#include <cstddef>

namespace hipjit::cpu {

/// The stacks of one block's threads. Only the pages that get used take memory.
class Stacks {
 public:
  Stacks(unsigned count, std::size_t size);
  Stacks(const Stacks&) = delete;
  Stacks& operator=(const Stacks&) = delete;
  ~Stacks();

  unsigned count() const { return m_count; }

  /// Staggered, so that the stacks' tops do not all compete for the same cache sets.
  void* top(unsigned index) const {
    return m_memory + (index + 1) * m_size - index * k_stagger % k_stagger_range;
  }

 private:
  static constexpr std::size_t k_stagger = 5 * 64;
  static constexpr std::size_t k_stagger_range = 64 << 10;

  unsigned m_count;
  std::size_t m_size;
  std::byte* m_memory;
  bool m_is_guarded;
};

}  // namespace hipjit::cpu

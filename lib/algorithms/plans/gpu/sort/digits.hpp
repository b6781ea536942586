// Plans the digit path. kernels/interface/sort/digits.hpp gives the outline.
#pragma once

#include <hipjit/kernels/interface/sort/digits.hpp>

#include "algorithms/plans/gpu/sort/shapes.hpp"
#include "tuning/digit_sort.hpp"

namespace hipjit::sorting {

class DigitPath {
 public:
  /// Empty unless the problem is one long array of numbers in their own order.
  static std::optional<DigitPath> plan(const Call& call, const Problem& problem,
                                       const Shapes& shapes);

  /// Whether the device may find that too many digits vary. The partition path must then follow.
  bool may_decline() const { return m_may_decline; }
  /// Scratch memory besides the copy of the items. No later kernel of the sort needs it.
  std::size_t tree_bytes() const;
  /// Scratch memory that enqueue() takes by itself.
  std::size_t own_bytes() const;

  /// Returns where the device says whether it declined.
  const int* enqueue(Call& call, const Operand& records, void* tree) const;

 private:
  std::size_t counter_bytes() const;

  CountDigitsConfig m_counting = {};
  DigitPassConfig m_passes = {};
  DigitSort m_sort = {};
  std::int64_t m_counting_blocks = 0;
  std::int64_t m_pass_blocks = 0;
  bool m_may_decline = false;
};

}  // namespace hipjit::sorting

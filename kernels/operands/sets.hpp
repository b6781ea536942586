// The operands that make a selection into a set operation on two sorted ranges.
//
// The selection runs over the ranges' stable merge, which is never stored. The r-th of a run of
// equal items is matched if the other range has more than r of them, and each operation keeps the
// matched or the unmatched items of each range. A kept item travels as its position, and is copied
// only by the output, so that it keeps its own type.
#pragma once

#include <hipjit/kernels/operands/adaptors.hpp>
#include <hipjit/portable/set_rules.hpp>

namespace hipjit::kernels {

/// Item k says where the merge's k-th item lies, as i for first[i] or ~j for second[j], and whether
/// it is kept.
template <int rules, class First, class Second, class Less>
struct SetMembers : Computed<SetMembers<rules, First, Second, Less>, pair<Index, bool>> {
  First first;
  Index first_count;
  Second second;
  Index second_count;
  Less less;
  // The latest answer of items_of_first(), which leaves little to search for the next item.
  mutable Index known_place = 0;
  mutable Index known_of_first = 0;

  HIPJIT_INLINE pair<Index, bool> at(Index place) const {
    const Index i = items_of_first(place);
    const Index j = place - i;
    const bool is_of_second =
        i == first_count || (j < second_count && sorts_before(less, second.load(j), first.load(i)));
    known_place = place + 1;
    known_of_first = is_of_second ? i : i + 1;
    if (is_of_second) {
      if constexpr ((rules & hipjit::detail::keeps_unmatched_of_second) == 0) return {~j, false};
      // Its equals in the first range are the last of those that have passed.
      const auto item = second.load(j);
      const Index partner = i - 1 - equals_before(second, j, item);
      return {~j, partner < 0 || sorts_before(less, first.load(partner), item)};
    }
    constexpr bool keeps_matched = (rules & hipjit::detail::keeps_matched_of_first) != 0;
    constexpr bool keeps_unmatched = (rules & hipjit::detail::keeps_unmatched_of_first) != 0;
    if constexpr (keeps_matched == keeps_unmatched) return {i, keeps_matched};
    // Its equals in the second range are the first of those still to come.
    const auto item = first.load(i);
    const Index partner = j + equals_before(first, i, item);
    const bool is_matched =
        partner < second_count && !sorts_before(less, item, second.load(partner));
    return {i, is_matched == keeps_matched};
  }

 private:
  /// How many of the merge's items before `place` come from the first range.
  HIPJIT_INLINE Index items_of_first(Index place) const {
    const Index moved = place - known_place;
    Index low = greater_of(greater_of<Index>(place - second_count, 0),
                           known_of_first + lesser<Index>(moved, 0));
    Index high = lesser(lesser(place, first_count), known_of_first + greater_of<Index>(moved, 0));
    while (low < high) {
      const Index middle = low + (high - low) / 2;
      const bool is_too_many =
          sorts_before(less, second.load(place - 1 - middle), first.load(middle));
      low = is_too_many ? low : middle + 1;
      high = is_too_many ? middle : high;
    }
    return low;
  }

  /// Steps back ever further and then ever less, so an item with no equals costs one comparison.
  template <class Range, class Item>
  HIPJIT_INLINE Index equals_before(const Range& range, Index index, const Item& item) const {
    const auto are_equal = [&](Index count) {
      return count <= index && !sorts_before(less, range.load(index - count), item);
    };
    Index step = 1;
    while (are_equal(step)) step *= 2;
    Index count = step / 2;
    for (step /= 4; step > 0; step /= 2) count += are_equal(count + step) ? step : 0;
    return count;
  }
};

/// Takes SetMembers' positions, and stores the items that lie there. `Second` may be None.
template <class First, class Second, class Output>
struct SetOutput {
  First first;
  Second second;
  Output output;

  HIPJIT_INLINE void store(Index index, Index position) const {
    if constexpr (!is_none<Second>) {
      if (position < 0) return output.store(index, second.load(~position));
    }
    output.store(index, first.load(position));
  }
};

template <int rules, class First, class Second, class Less>
HIPJIT_INLINE SetMembers<rules, First, Second, Less> make_set_members(const First& first,
                                                                      Index first_count,
                                                                      const Second& second,
                                                                      Index second_count,
                                                                      const Less& less) {
  return {{}, first, first_count, second, second_count, less};
}

template <int rules, class First, class Second, class Output>
HIPJIT_INLINE auto make_set_output(const First& first, const Second& second, const Output& output) {
  if constexpr ((rules & hipjit::detail::keeps_unmatched_of_second) != 0) {
    return SetOutput<First, Second, Output>{first, second, output};
  } else {
    return SetOutput<First, None, Output>{first, {}, output};
  }
}

}  // namespace hipjit::kernels

// Where one round of top-k for a small k reads and writes.
#pragma once

#include <hipjit/kernels/operands/sort/records.hpp>

namespace hipjit::kernels::sort {

/// The part of a row that one wave, or one CPU task, selects from.
struct Slice {
  Index row_begin;
  Index begin;
  int count;
  Index target;

  HIPJIT_INLINE Slice(const SelectionRound& round, Index index) {
    const Index row = round.slices == 1 ? index : index / round.slices;
    const Index skipped = (index - row * round.slices) * round.slice_length;
    const bool is_last = index - row * round.slices == round.slices - 1;
    row_begin = round.source_begin + row * round.row_length;
    begin = row_begin + skipped;
    count = static_cast<int>(is_last ? round.row_length - skipped : round.slice_length);
    target = round.target_begin + index * round.k;
  }

  /// Writes the item from `position` in the slice as its result number `rank`.
  template <class Data>
  HIPJIT_INLINE void emit(const Data& data, const SelectionRound& round, int rank,
                          const typename Data::Key& key, int position) const {
    typename Data::Value value;
    data.values.read(round.source, row_begin, [&](const auto& source) {
      value = static_cast<typename Data::Value>(source.load(begin + position));
    });
    data.keys.write(round.target, [&](const auto& to) { to.store(target + rank, key); });
    data.values.write(round.target, [&](const auto& to) { to.store(target + rank, value); });
  }
};

}  // namespace hipjit::kernels::sort

// Top-k for a small k on a CPU core: few items get past the last of the first k so far.
#pragma once

#include <hipjit/kernels/interface/sort/cpu.hpp>
#include <hipjit/kernels/operands/sort/slice.hpp>

namespace hipjit::kernels::sort {

template <class Data>
template <const CoreConfig& config>
HIPJIT_INLINE void CpuSelect<Data>::execute() const {
  const Index end = lesser((block_id() + 1) * block_slices, round.rows * round.slices);
  for (Index index = block_id() * block_slices; index < end; ++index) {
    const Slice slice(round, index);
    Staged<typename Data::Key, k_most_selected> keys;
    int positions[k_most_selected];
    const int last = round.k - 1;
    data.keys.read(round.source, 0, [&](const auto& source) {
      for (int i = 0; i < slice.count; ++i) {
        const typename Data::Key key = source.load(slice.begin + i);
        if (i > last && !data.order(key, keys[last])) continue;
        int slot = lesser(i, last);
        for (; slot > 0 && data.order(key, keys[slot - 1]); --slot) {
          keys[slot] = keys[slot - 1];
          positions[slot] = positions[slot - 1];
        }
        keys[slot] = key;
        positions[slot] = i;
      }
    });
    for (int rank = 0; rank <= last; ++rank)
      slice.emit(data, round, rank, keys[rank], positions[rank]);
  }
}

}  // namespace hipjit::kernels::sort

// Top-k for a small k on a CPU core: few items get past the last of the first k so far.
#pragma once

#include <hipjit/kernels/sort/slice.hpp>

namespace hipjit::kernels::sort {

/// k <= Config::most, and no slice is shorter than k. A block takes Config::items slices.
template <class Config, class Data>
HIPJIT_INLINE void host_select(const Data& data, const Selection& round) {
  const Index end = lesser((block_id() + 1) * Config::items, round.rows * round.slices);
  for (Index index = block_id() * Config::items; index < end; ++index) {
    const Slice slice(round, index);
    Staged<typename Data::Key, Config::most> keys;
    int positions[Config::most];
    const int last = round.k - 1;
    data.keys.read(round.source, 0, [&](const auto& source) {
      for (int i = 0; i < slice.count; ++i) {
        const typename Data::Key key = source.load(slice.begin + i);
        if (i > last && !data.order(key, keys[last])) continue;
        int place = lesser(i, last);
        for (; place > 0 && data.order(key, keys[place - 1]); --place) {
          keys[place] = keys[place - 1];
          positions[place] = positions[place - 1];
        }
        keys[place] = key;
        positions[place] = i;
      }
    });
    for (int rank = 0; rank <= last; ++rank)
      slice.emit(data, round, rank, keys[rank], positions[rank]);
  }
}

}  // namespace hipjit::kernels::sort

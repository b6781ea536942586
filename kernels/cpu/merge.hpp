// Cuts a merge into tiles for CPU cores, each of which then merges alone.
#pragma once

#include <hipjit/kernels/thread/merge_tile.hpp>

namespace hipjit::kernels {

template <class Input>
template <const CoreConfig& config>
HIPJIT_INLINE void CpuFindSplits<Input>::execute() const {
  const Index tile = block_id();
  const Index next = input.split(tile + 1);
  splits[tile + 1] = next;
  vote_on_splits(!input.agree(tile, input.split(tile), next), votes, splits);
}

}  // namespace hipjit::kernels

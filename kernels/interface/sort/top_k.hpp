// The kernels that find the first k items of each row on a GPU, without sorting the rest.
#pragma once

#include <hipjit/kernels/interface/sort/tile.hpp>

namespace hipjit::kernels::sort {

struct WaveSelectConfig {
  int threads;
  int items;  ///< That each lane loads at a step.
};

/// Each wave takes one slice, which is no shorter than a wave.
template <class Data>
struct WaveSelect {
  HIPJIT_KERNEL(WaveSelectConfig, "gpu/sort/top_k/wave_select.hpp");

  const Data& data;
  SelectionRound round;
};

}  // namespace hipjit::kernels::sort

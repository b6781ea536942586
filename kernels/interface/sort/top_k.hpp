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

/// A threshold is the candidate of that rank in a sample of one from every `stride`.
struct Sampling {
  int stride;
  int rank;
};

/// Of a row that has several blocks. They are zero before and after.
struct RowCounters {
  unsigned listed;
  unsigned arrivals;
};

/// For numbers in their own order, in rows of up to 2^30. The config is that of a tile sort of
/// candidates, which have 8 bytes, or 16 for keys of 8.
template <class Keys, class Compare, class TopKeys, class TopIndices>
struct ThresholdSelect {
  HIPJIT_KERNEL(TileConfig, "gpu/sort/top_k/threshold.hpp");

  const Keys& keys;
  const Compare& compare;
  const TopKeys& top_keys;
  const TopIndices& top_indices;
  int row_length;
  int k;
  Sampling row_sampling;
  int slices;  ///< The blocks of each row. With one, the fields from `list_sampling` on are unused.
  int slice_length;
  Sampling list_sampling;
  unsigned list_capacity;
  void* lists;
  RowCounters* counters;
};

}  // namespace hipjit::kernels::sort

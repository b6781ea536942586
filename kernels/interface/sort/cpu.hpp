// The kernels that sort on the plain CPU device. Each thread sorts what lies in its own window of
// the positions. Segments that cross windows are then merged in rounds, all threads sharing each.
#pragma once

#include <hipjit/kernels/interface/sort/records.hpp>

namespace hipjit::kernels::sort {

struct CpuSortConfig {
  static constexpr int threads = 1;
  int cached_bytes;  ///< A bucket of this size is sorted without being split first.
};

template <class Data, class Segments>
struct CpuSortWindows {
  HIPJIT_KERNEL(CpuSortConfig, "cpu/sort/sort.hpp");

  const Data& data;
  const Segments& segments;
  Index width;  ///< Of a window.
};

/// Part of a merge, for one thread.
struct MergeTask {
  Index a;
  Index a_end;
  Index b;
  Index b_end;
  Index target;
  bool from_scratch;
};

/// One round is two launches: a single block that `plans`, and then a block for each window.
template <class Data, class Segments>
struct CpuMergeWindows {
  HIPJIT_KERNEL(CoreConfig, "cpu/sort/sort.hpp");

  const Data& data;
  const Segments& segments;
  Index width;
  int round;
  bool plans;
  MergeTask* tasks;  ///< Two for each window.
};

/// No slice is shorter than k.
template <class Data>
struct CpuSelect {
  HIPJIT_KERNEL(CoreConfig, "cpu/sort/select.hpp");

  const Data& data;
  SelectionRound round;
  Index block_slices;
};

}  // namespace hipjit::kernels::sort

// The kernels that count how often each bin's number occurs.
#pragma once

#include <hipjit/kernels/interface/kernel.hpp>

namespace hipjit::kernels {

struct HistogramConfig {
  int threads;
  int run;         ///< Consecutive items that a thread loads in one access.
  int items;       ///< For each thread, at each step.
  bool is_shared;  ///< Whether a block counts in shared memory.
};

/// Each block takes `length` items and adds its counts to `totals`, which start at zero. If that is
/// null, there is only one block, and it stores to `counts`.
template <class Numbers, class Counts>
struct Histogram {
  HIPJIT_KERNEL(HistogramConfig, "gpu/histogram.hpp");

  const Numbers& numbers;
  const Counts& counts;
  Index count;
  Index length;
  Index bins;
  unsigned long* totals;

  constexpr Index shared_bytes(const Config& config) const {
    return config.is_shared ? bins * Index{sizeof(unsigned)} : 0;
  }
};

}  // namespace hipjit::kernels

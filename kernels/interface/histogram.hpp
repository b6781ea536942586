// The kernels that count how often each bin's number occurs.
#pragma once

#include <hipjit/kernels/interface/kernel.hpp>

namespace hipjit::kernels {

/// Each block takes `length` of the `count` numbers, and adds its counts to `totals`, which start
/// at zero. If that is null, there is only one block, and it stores the result itself.
struct Binning {
  Index count;
  Index length;
  Index bins;
  unsigned long* totals;

  /// The size of one block's own counts.
  HIPJIT_PORTABLE constexpr Index bytes() const { return bins * Index{sizeof(unsigned)}; }
};

struct HistogramConfig {
  int threads;
  int run;         ///< Consecutive items that a thread loads in one access.
  int items;       ///< For each thread, at each step.
  bool is_shared;  ///< Whether a block counts every bin in shared memory.
  /// If not, it counts so many there: a power of two, or 0.
  int cached_bins;
};

template <class Numbers, class Counts>
struct Histogram {
  HIPJIT_KERNEL(HistogramConfig, "gpu/histogram.hpp");

  const Numbers& numbers;
  const Counts& counts;
  Binning binning;

  HIPJIT_PORTABLE constexpr Index shared_bytes(const Config& config) const {
    return config.is_shared ? binning.bytes() : Index{8} * config.cached_bins;
  }
};

struct CpuHistogramConfig {
  static constexpr int threads = 1;
  bool is_shared;
};

template <class Numbers, class Counts>
struct CpuHistogram {
  HIPJIT_KERNEL(CpuHistogramConfig, "cpu/histogram.hpp");

  const Numbers& numbers;
  const Counts& counts;
  Binning binning;

  HIPJIT_PORTABLE constexpr Index shared_bytes(const Config& config) const {
    return config.is_shared ? binning.bytes() : 0;
  }
};

}  // namespace hipjit::kernels

// Each function adds its rows to the GPU benchmark.
#pragma once

#include <hipjit/execution.hpp>

#include <cstdlib>

#include "harness/suite.hpp"
#include "peers/device.hpp"

namespace bench {

void add_reduce_rows(Suite& suite);
void add_sort_rows(Suite& suite);
void add_thrust_rows(Suite& suite);

/// Enqueues on the benchmark's stream, with any tunings that HIPJIT_BENCH_TUNING overrides.
inline const hipjit::Policy& policy() {
  static const char* const tuning = std::getenv("HIPJIT_BENCH_TUNING");
  static const hipjit::Policy instance =
      hipjit::par_nosync.on(stream()).tuned(tuning ? tuning : "");
  return instance;
}

/// Bytes read and written per second.
inline double copy_bandwidth() {
  const auto from = filled<std::uint32_t>(1U << 28);
  const Buffer<std::uint32_t> to(from.size());
  Trial trial;
  trial.time("copy", device_clock, [&] { to.copy_from(from); });
  return 2 * static_cast<double>(from.bytes()) / trial.timings().front().seconds;
}

// Rows to which several files add cases.
inline Row& plain_call_row(Suite& suite) {
  return suite.row("plain", "The plain call, by wall clock, 2^10 to 2^20 items");
}
inline Row& uneven_segments_row(Suite& suite) {
  return suite.row("segments", "Segments of very uneven length");
}

}  // namespace bench

// Each function adds its rows to the GPU benchmark.
#pragma once

#include "harness/suite.hpp"

namespace bench {

// Rows to which several files add cases.
inline Row& plain_call_row(Suite& suite) {
  return suite.row("plain", "The plain call, by wall clock, 2^10 to 2^20 items");
}
inline Row& uneven_segments_row(Suite& suite) {
  return suite.row("segments", "Segments of very uneven length");
}

}  // namespace bench

// Compiles all the kernels that recorded calls can need, on any number of items and cores.
#pragma once

#include "deploy/recordings/recording.hpp"
#include "support/parallel_loop.hpp"

namespace hipjit {

/// Each call once for each target, or if there are none, for its own. One on the host's memory is
/// always built for the CPU too.
std::vector<RecordedCall> for_targets(const std::vector<RecordedCall>& calls,
                                      const Strings& targets);

struct CompiledCalls {
  std::vector<Request> kernels;
  Strings failures;  ///< Why calls do not compile, other than those that failed when recorded.
  Strings refusals;  ///< Why the algorithms take some calls at no size.
};

/// Every request goes to `compiler`. Throws if a call is malformed.
CompiledCalls compile_calls(const std::vector<RecordedCall>& calls, const Compiler& compiler,
                            const ParallelLoop& in_parallel);

}  // namespace hipjit

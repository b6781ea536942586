// The two digests that name a compile's result.
#pragma once

#include "compile/job.hpp"

namespace hipjit {

/// Of the request and hipjit's own kernels. Any machine computes the same.
Digest request_digest(const Request& request);

/// Of the toolchain, the engine, hipjit's build, and the working directory where it matters.
Digest environment_digest(const Job& job);

}  // namespace hipjit

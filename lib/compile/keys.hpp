// The digests that name a compile's result in the memory and disk caches. The headers that it
// read are no part of them: each entry lists its own, and is used only while they hold.
#pragma once

#include "compile/job.hpp"

namespace hipjit {

/// Of the request and hipjit's own kernels. Any machine computes the same.
Digest request_digest(const Request& request);

/// Of the toolchain, the engine, hipjit's build, and the working directory where it matters.
Digest environment_digest(const Job& job);

/// Of both: the key in the memory and disk caches.
Digest cache_key(const Job& job);

}  // namespace hipjit

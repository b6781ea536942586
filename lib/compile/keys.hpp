// The digests that name a compile's result, and the parts of a job that they are taken of.
#pragma once

#include "worker/protocol.hpp"

namespace hipjit {

/// Fills in what the environment decides: toolchain, engine, cache, directory and limits.
void complete_job(Job& job);

/// Of the request and hipjit's own kernels. Any machine computes the same.
Digest request_digest(const Request& request);

/// Of the toolchain, the engine, hipjit's build, and the working directory where it matters.
Digest environment_digest(const Job& job);

/// Of both: the key in the memory and disk caches.
Digest cache_key(const Job& job);

/// As request_digest, but of no include folder, and of the program's name without its folder.
/// A PortableEntry knows whether it suits those that were left out.
/// `kernels` is the digest of the kernels of the hipjit that made the entry.
Digest portable_digest(Request request, std::string_view kernels);

/// Of the portable request, and of the environment wherever that is installed.
Digest remote_key(const Job& job);

}  // namespace hipjit

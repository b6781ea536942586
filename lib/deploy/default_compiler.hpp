// The process's own compilers, which put all the sources in their order. The two share one memory
// cache and one pool of workers.
#pragma once

#include "compile/compiler.hpp"

namespace hipjit {

/// For applications: bundles, memory, disk, Redis, the node's server, and then workers. It adds
/// the options that the environment asks for, and reports to `hipjit run`.
const Compiler& default_compiler();

/// For building bundles: it compiles each request exactly as given, and looks in no bundle.
const Compiler& exact_compiler();

inline Compilation compile_request(const Request& request, const std::stop_token& stop = {},
                                   const Provenance& provenance = {}) {
  return default_compiler().compile(request, stop, provenance);
}

/// Fills in what the settings decide: the toolchain, engine, cache, directory and limits.
void complete_job(Job& job, const Settings& settings);

}  // namespace hipjit

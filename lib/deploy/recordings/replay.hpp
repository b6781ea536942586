// Makes a recording's requests again, into a bundle.
#pragma once

#include "deploy/bundles/bundler.hpp"
#include "support/parallel_loop.hpp"

namespace hipjit {

/// Makes the requests that hipjit::compile() makes for a program, and throws if it does not
/// compile.
using ProgramBuilder = std::function<void(const Request&, const Compiler&)>;

/// Builds each of the application's own requests for each target, or if there are none, for its
/// own. Returns the logs of those that compiled when they were recorded and fail now.
Strings replay_requests(const Recording& recording, const Strings& targets, Bundler& bundler,
                        const ProgramBuilder& build_program, const ParallelLoop& in_parallel);

}  // namespace hipjit

// The entry to compilation: Request -> bundles -> caches -> engine -> Artifact.
#pragma once

#include <functional>
#include <memory>
#include <stop_token>

#include "compile/request.hpp"
#include "support/os/dependencies.hpp"

namespace hipjit {

/// Where an artifact came from. `server` is a result that the node's server made for another.
enum class Origin : std::uint8_t { engine, memory, disk, bundle, server, remote };

/// Such as "compiled" or "disk hit".
std::string_view describe(Origin origin);

struct Compilation {
  std::shared_ptr<const Artifact> artifact;
  Origin origin = Origin::engine;
  Strings files_read;  ///< The headers on disk that the result depends on.
  std::shared_ptr<const Dependencies> dependencies;
};

/// Who wrote a request. That decides how a recording of it is built for another target.
enum class Author : std::uint8_t {
  application,  ///< It suits any target as it is.
  program,      ///< build_program() derived it, and would derive another.
  algorithm,    ///< It is tuned for its own target.
};

struct Provenance {
  Author author = Author::application;
  const Request* program = nullptr;  ///< What build_program() was given.
};

/// Safe to call from any number of threads, which compile in parallel.
///
/// A source that does not compile, or crashes the compiler, gives a failed artifact with a log.
/// Throws Error if there is neither a bundled result nor a toolchain, or once `stop` is requested.
Compilation compile_request(const Request& request, const std::stop_token& stop = {},
                            const Provenance& provenance = {});

// For the tools that build ahead of time.

/// As compile_request, but with no options from the environment, and no bundles.
Compilation compile_exactly(const Request& request, const std::stop_token& stop = {});

/// Has `interceptor` answer every compile_request from now on. Call it before threads start.
void intercept_requests(std::function<Compilation(const Request&, const Provenance&)> interceptor);

}  // namespace hipjit

// The entry to compilation: Request -> cache -> engine -> Artifact.
#pragma once

#include <memory>
#include <stop_token>

#include "compile/request.hpp"

namespace hipjit {

/// Where an artifact came from.
enum class Origin : std::uint8_t { engine, memory, disk };

struct Compilation {
  std::shared_ptr<const Artifact> artifact;
  Origin origin = Origin::engine;
  Strings files_read;  ///< The headers on disk that the result depends on.
};

/// Safe to call from any number of threads, which compile in parallel.
///
/// A source that does not compile, or crashes the compiler, gives a failed artifact with a log.
/// Throws Error if there is no usable toolchain, or once `stop` is requested.
Compilation compile_request(const Request& request, const std::stop_token& stop = {});

}  // namespace hipjit

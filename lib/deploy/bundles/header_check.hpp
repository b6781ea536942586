// Whether a bundled result is what a compile would give with the headers that are here now.
//
// Unlike a cache, a bundle also serves a machine on which the application's headers are not
// installed. So a missing header is no objection by itself, but one that something else could
// stand in for is.
#pragma once

#include "deploy/movable_result.hpp"

namespace hipjit {

struct HeaderCheck {
  std::string objection;  ///< Why the result must not be used; empty if it may be.
  /// A header is missing, yet the request might still compile, to something else. The result
  /// stands only if it does not, or if there is no compiler to try.
  bool is_provisional = false;
  Dependencies dependencies;
};

/// Throws if the result is malformed.
HeaderCheck check_headers(const MovableResult& result, const Request& request,
                          const SearchPath& here);

}  // namespace hipjit

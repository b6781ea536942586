#pragma once

#include <stop_token>

#include "support/error.hpp"

namespace hipjit {

inline void throw_if_cancelled(const std::stop_token& stop) {
  if (stop.stop_requested()) fail(ErrorKind::cancelled, "the compile was cancelled");
}

}  // namespace hipjit

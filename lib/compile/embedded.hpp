#pragma once

#include <string>

#include "support/embedded.hpp"

namespace hipjit {

/// The program "worker", a resident library under the digest of each clang executable that hipjit
/// was built beside, and such a library's sources under "resident/".
const EmbeddedFiles& embedded_workers();

/// kernels/ and include/hipjit/portable/, named as device code includes them.
const EmbeddedFiles& embedded_headers();

/// Differs between builds of hipjit whose workers or kernels do.
inline std::string build_identity() {
  return std::string(embedded_workers().digest).append(embedded_headers().digest);
}

}  // namespace hipjit

#pragma once

#include "support/embedded.hpp"

namespace hipjit {

/// The worker programs: "generic", and a resident one under the digest of each clang executable.
const EmbeddedFiles& embedded_workers();

/// kernels/ and include/hipjit/portable/, named as device code includes them.
const EmbeddedFiles& embedded_headers();

}  // namespace hipjit

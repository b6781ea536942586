// Answers from the bundles that HIPJIT_BUNDLES names, and then from the embedded ones. They are
// found by the request alone, so a hit needs no toolchain.
#pragma once

#include "compile/compiler.hpp"

namespace hipjit {

/// A damaged bundle is passed over, but a file that cannot be opened is an error. On a miss with no
/// compiler, the error's first line is the command that builds what is missing.
class BundleSource : public ArtifactSource {
 public:
  Compilation answer(Query& query, const Sources& later) override;
};

}  // namespace hipjit

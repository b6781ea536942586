// Results that the nodes of a cluster share through the server that HIPJIT_REMOTE names. Of the
// processes that miss, one compiles and the others wait for its result.
#pragma once

#include "compile/compiler.hpp"

namespace hipjit {

class RedisSource : public ArtifactSource {
 public:
  Compilation answer(Query& query, const Sources& later) override;
};

}  // namespace hipjit

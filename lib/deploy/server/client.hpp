// Using the server that HIPJIT_SERVER names. Where there is none, or it fails, the process does
// the work itself.
#pragma once

#include "compile/compiler.hpp"
#include "compile/toolchains.hpp"

namespace hipjit {

bool server_answers(const Settings& settings);

class ServerSource : public ArtifactSource {
 public:
  Compilation answer(Query& query, const Sources& later) override;
};

/// Spares a new process from probing its toolchain. `settings` must outlive the result.
ProbeSharing sharing_through_server(const Settings& settings);

}  // namespace hipjit

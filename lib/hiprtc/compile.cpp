#include "hiprtc/compile.hpp"

#include "compile/default_target.hpp"
#include "deploy/default_compiler.hpp"
#include "deploy/recordings/journal.hpp"
#include "hiprtc/application_hiprtc.hpp"

namespace hipjit {

std::shared_ptr<const Artifact> compile_for_application(Request& request) {
  const Settings settings = settings_for_request();
  ChosenTarget chosen;
  try {
    chosen = take_target(request.options, settings);
  } catch (...) {
    journal_refusal(settings);
    throw;
  }
  request.target = chosen.target;
  auto artifact = default_compiler().compile(request, {}, {}, settings).artifact;
  if (chosen.warning.empty()) return artifact;
  auto warned = std::make_shared<Artifact>(*artifact);
  warned->log.insert(0, chosen.warning);
  return warned;
}

}  // namespace hipjit

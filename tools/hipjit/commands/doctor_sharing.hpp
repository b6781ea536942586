#pragma once

#include <nlohmann/json_fwd.hpp>

namespace hipjit::cli {

/// Adds a section on the bundles, the server and Redis, if the environment names any. At run time
/// their failures are silent.
void examine_sharing(nlohmann::ordered_json& report);

}  // namespace hipjit::cli

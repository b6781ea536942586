#pragma once

#include <memory>

#include "runtime/backend.hpp"

namespace hipjit::cpu {

/// Loads a shared object from memory, apart from any other copy of it.
std::unique_ptr<LoadedModule> load_module(const std::string& code, const DeviceProperties& device);

}  // namespace hipjit::cpu

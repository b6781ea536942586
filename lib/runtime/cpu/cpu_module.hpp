// A module on a CPU device: a shared object whose entry points loop over blocks and threads.
//
// A launch has finished when it returns, so a module may be destroyed whenever no call is using it.
// That leaves neither a mapping nor a descriptor behind.
#pragma once

#include <memory>

#include "runtime/backend.hpp"

namespace hipjit::cpu {

/// True for cpu:wave32 and cpu:wave64, which have a GPU's limits and occupancy.
inline bool models_gpu(const DeviceProperties& device) { return device.id != "cpu"; }

/// `device` must outlive the result.
std::unique_ptr<LoadedModule> load_module(const std::string& code, const DeviceProperties& device);

}  // namespace hipjit::cpu

// AMD's GPUs, through the HIP runtime of version 5.2 or later: the application's own if it has one.
#pragma once

#include "runtime/gpu/driver.hpp"

namespace hipjit::amd {

/// Null if there is no GPU to use. Throws if the runtime cannot be loaded or started.
std::unique_ptr<gpu::Driver> open_driver();

}  // namespace hipjit::amd

#pragma once

#include "runtime/gpu/driver.hpp"

namespace hipjit::nvidia {

/// Null if there is no GPU to use. Throws if the driver cannot be loaded or started.
std::unique_ptr<gpu::Driver> open_driver();

}  // namespace hipjit::nvidia

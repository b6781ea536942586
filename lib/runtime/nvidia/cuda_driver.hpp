// NVIDIA's GPUs, through the driver of CUDA 12 or later. Work runs in each GPU's primary context,
// which the CUDA runtime uses too, so the application's pointers and streams are valid there.
#pragma once

#include "runtime/gpu/driver.hpp"

namespace hipjit::nvidia {

/// Null if there is no GPU to use. Throws if the driver cannot be loaded or started.
std::unique_ptr<gpu::Driver> open_driver();

}  // namespace hipjit::nvidia

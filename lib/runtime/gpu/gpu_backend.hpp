#pragma once

#include "runtime/gpu/driver.hpp"

namespace hipjit::gpu {

std::unique_ptr<Backend> make_backend(Driver& driver, int device);

}  // namespace hipjit::gpu

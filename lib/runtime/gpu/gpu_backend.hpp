// The Backend of a GPU of either vendor, which makes its device current around each driver call.
#pragma once

#include "runtime/gpu/driver.hpp"

namespace hipjit::gpu {

std::unique_ptr<Backend> make_backend(Driver& driver, int device);

}  // namespace hipjit::gpu

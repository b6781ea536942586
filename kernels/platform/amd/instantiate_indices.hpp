// HIP 5 makes the work-item indices static members of a template. Clang 15 forgets that they are
// the device's if one precompiled header declares them and a later one instantiates them.
#pragma once

namespace __hipjit_load {

__device__ inline unsigned indices() {
  return threadIdx.x + threadIdx.y + threadIdx.z + blockIdx.x + blockIdx.y + blockIdx.z +
         blockDim.x + blockDim.y + blockDim.z + gridDim.x + gridDim.y + gridDim.z;
}

}  // namespace __hipjit_load

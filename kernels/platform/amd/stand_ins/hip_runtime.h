// What <hip/hip_runtime.h> adds to the prelude. Under hipRTC's own prelude that is nothing; beside
// the standard library it is the host interface, which header libraries mention.
#pragma once

#ifdef __HIPJIT_STANDARD_LIBRARY
#include <hip/hip_runtime_api.h>
#include <hip/hip_version.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <chrono>
#include <hipjit/kernels/platform/amd/extras/old_names.hpp>

#ifndef hipLaunchKernelGGL
#define hipLaunchKernelGGL(kernel, grid, block, shared_bytes, stream, ...) \
  (kernel)<<<(grid), (block), (shared_bytes), (stream)>>>(__VA_ARGS__)
#define HIP_KERNEL_NAME(...) __VA_ARGS__
#endif
#endif

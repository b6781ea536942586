// Lets `std::` find what libcu++ declares.
#pragma once

// CUDA's own 16-bit types are slow to parse, and would clash with HIP's.
#ifndef CCCL_DISABLE_FP16_SUPPORT
#define CCCL_DISABLE_FP16_SUPPORT
#endif

#include <cuda/std/cstddef>

namespace std {
using namespace ::cuda::std;
}

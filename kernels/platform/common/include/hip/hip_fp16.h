#pragma once

// A source that has included <cuda_fp16.h> already has all of this.
#ifndef __CUDA_FP16_H__

#include <hipjit/kernels/platform/common/narrow_float.hpp>

HIPJIT_NARROW_FLOAT(__half, __half2, __x, half, hipjit::platform::HalfFormat)

using half = __half;
using half2 = __half2;

#endif

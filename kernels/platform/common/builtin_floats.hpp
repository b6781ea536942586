// Stands in for the built-in 16-bit floats of AMD's compiler, where this compiler has none.
#pragma once

#include <hip/hip_bf16.h>

#define __bf16 __hip_bfloat16

#ifdef __HIP_PLATFORM_NVIDIA__
#include <hip/hip_fp16.h>

#define _Float16 __half
#endif

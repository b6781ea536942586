// hipRTC's prelude has these, but HIP's installed headers leave them to an #include.
// provides: __half __half2 half half2 __float2half __half2float
#pragma once

#include <hip/hip_fp16.h>

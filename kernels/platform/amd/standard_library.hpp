// Follows a prelude whose std, int64_t and uint64_t were renamed, and gives a source the standard
// library as hipcc does.
#pragma once

#define __HIPJIT_STANDARD_LIBRARY 1
#ifndef __HIP_PLATFORM_AMD__
#define __HIP_PLATFORM_AMD__
#endif

// clang-format off
#include <cmath>
#include <cstdlib>
#include <stdlib.h>
#include <__clang_cuda_complex_builtins.h>
// clang-format on

#include <assert.h>
#include <limits.h>
#include <stdint.h>
#include <algorithm>
#include <complex>
#include <cstdint>
#include <limits>
#include <new>
#include <type_traits>
#include <utility>

// Follows a prelude whose std, int64_t and uint64_t were renamed, and gives a source the standard
// library as hipcc does.
#pragma once

#define __HIPJIT_STANDARD_LIBRARY 1
#ifndef __HIP_PLATFORM_AMD__
#define __HIP_PLATFORM_AMD__
#endif

// Units that are linked must agree on these two, and one without the standard library has hipRTC's.
#if defined(__CLANG_RDC__) && HIP_VERSION_MAJOR < 7
#define int64_t __hipjit_system_int64_t
#define uint64_t __hipjit_system_uint64_t
#include <stdint.h>
#include <sys/types.h>
#undef int64_t
#undef uint64_t
#undef INT64_C
#undef UINT64_C
#undef __INT64_C
#undef __UINT64_C
typedef long long int64_t;
typedef unsigned long long uint64_t;
#define INT64_C(value) value##LL
#define UINT64_C(value) value##ULL
#define __INT64_C(value) value##LL
#define __UINT64_C(value) value##ULL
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

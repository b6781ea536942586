// The prelude of a source whose host code needs HIP's whole interface: what hipcc gives it.
#pragma once

#define __HIPJIT_STANDARD_LIBRARY 1
#define __HIPJIT_INSTALLED_HEADERS 1
#define __HIP_PLATFORM_AMD__

#pragma push_macro("__HIPCC_RTC__")
#undef __HIPCC_RTC__
// clang-format off
#include <__clang_hip_runtime_wrapper.h>
#include <hip/hip_runtime.h>
// clang-format on
#pragma pop_macro("__HIPCC_RTC__")
#include <hipjit/kernels/platform/amd/instantiate_indices.hpp>

// HIP 7's headers no longer include <string.h>, but rocPRIM still counts on them for this. The
// whole header would take names from the source, such as index.
extern "C" void* memset(void*, int, size_t) noexcept;

// Makes HIP source compile under NVRTC. Every compile parses it, so it holds only what is cheap;
// the engine adds the rest when a source turns out to need it. It is valid from C++11 on.
#pragma once

#include <hipjit/kernels/platform/common/base.hpp>

// NVRTC's own is not a constant. Renaming it leaves a source's variables of that name alone.
constexpr int __hipjit_warp_size = 32;
#define warpSize __hipjit_warp_size

#if __CUDACC_VER_MAJOR__ >= 13
#define INFINITY __builtin_bit_cast(float, 0x7f800000)
#define NAN __builtin_bit_cast(float, 0x7fc00000)
#else
#define INFINITY __int_as_float(0x7f800000)
#define NAN __int_as_float(0x7fc00000)
#endif
#define __builtin_trap __trap

// As on AMD, these involve the lanes that are active, and masks have 64 bits.
#define __ballot(...) static_cast<unsigned long long>(__ballot_sync(__activemask(), __VA_ARGS__))
#define __match_any(...) \
  static_cast<unsigned long long>(__match_any_sync(__activemask(), __VA_ARGS__))
#define __match_all(...) \
  static_cast<unsigned long long>(__match_all_sync(__activemask(), __VA_ARGS__))
#define __shfl(...) __shfl_sync(__activemask(), __VA_ARGS__)
#define __shfl_up(...) __shfl_up_sync(__activemask(), __VA_ARGS__)
#define __shfl_down(...) __shfl_down_sync(__activemask(), __VA_ARGS__)
#define __shfl_xor(...) __shfl_xor_sync(__activemask(), __VA_ARGS__)

__device__ __forceinline__ void abort() { __trap(); }

__device__ __forceinline__ unsigned __lane_id() {
  unsigned lane;
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  return lane;
}

// Functions, because libcu++ has classes of these names.
#define __any __hipjit_any
#define __all __hipjit_all
__device__ __forceinline__ int __any(int vote) { return __any_sync(__activemask(), vote); }
__device__ __forceinline__ int __all(int vote) { return __all_sync(__activemask(), vote); }

// provides: __syncwarp
#pragma once
#pragma clang system_header

// A wave runs in lock step, so this only keeps memory accesses from moving across it.
__device__ __attribute__((always_inline)) inline void __syncwarp(unsigned long long = ~0ULL) {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
  __builtin_amdgcn_wave_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}

// What NVRTC predefines and HIP lacks.
// provides: __trap __brkpt __nanosleep
#pragma once
#pragma clang system_header

__device__ __attribute__((always_inline, noreturn)) inline void __trap() { __builtin_trap(); }
__device__ __attribute__((always_inline)) inline void __brkpt() { __builtin_debugtrap(); }

// CUDA promises only to sleep for at most twice the time. One step is 64 cycles.
__device__ inline void __nanosleep(unsigned nanoseconds) {
  for (unsigned step = 0; step < nanoseconds / 64; ++step) __builtin_amdgcn_s_sleep(1);
}

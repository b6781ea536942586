// Makes HIP source compile as host C++. It includes no standard header and clashes with none, and
// it is valid from C++11 on.
#pragma once
#pragma clang system_header

// The section tells kernels from other functions.
#define __global__ __attribute__((section("hipjit_kernels")))
#define __device__
#define __host__
#define __constant__
#define __managed__
// One core runs one block at a time. The loader defines the `extern` ones.
#if __has_feature(address_sanitizer)
// AddressSanitizer pads no thread-local variable. This leaves a gap after any that a GPU can hold.
#define __shared__ thread_local __attribute__((__aligned__(128 << 10)))
#else
#define __shared__ thread_local
#endif
#define __forceinline__ inline __attribute__((always_inline))
// lib/engines/clang/cpu_rewrite.hpp reads this annotation.
#define __launch_bounds__(...) \
  __attribute__((__annotate__("hipjit", __hipjit_max_threads(__VA_ARGS__), &HipjitBounds<>::mark)))
#define __align__(bytes) __attribute__((aligned(bytes)))
// Empty, since the standard library writes `__attribute__((__noinline__))`.
#define __noinline__

namespace hipjit {
namespace cpu {

/// A `__restrict` pointer or reference, for a function that reaches no barrier, shuffle or vote.
template <class Pointer>
using Restrict = Pointer __restrict;

}  // namespace cpu
}  // namespace hipjit

constexpr unsigned __hipjit_max_threads(unsigned threads, unsigned = 0, unsigned = 0) {
  return threads;
}

/// Its function is emitted only for a source that has launch bounds.
template <class = void>
struct HipjitBounds {
  __attribute__((used)) static void mark() {}
};

// A block's other threads run inside a barrier's call and write through their own copies of a
// pointer, which would break the promise that these make to the host's compiler.
#define __restrict__
#define __restrict

using size_t = __SIZE_TYPE__;
using ptrdiff_t = __PTRDIFF_TYPE__;

#include <hipjit/kernels/platform/common/base.hpp>
#include <hipjit/kernels/platform/cpu/vector_types.hpp>

#include <hipjit/kernels/platform/cpu/atomics.hpp>
#include <hipjit/kernels/platform/cpu/intrinsics.hpp>
#include <hipjit/kernels/platform/cpu/wave.hpp>

#define NULL __null
#define INFINITY (__builtin_inff())
#define NAN (__builtin_nanf(""))

extern "C" {
int printf(const char*, ...);
void* memcpy(void*, const void*, size_t) noexcept;
void* memset(void*, int, size_t) noexcept;
void* malloc(size_t) noexcept;
void free(void*) noexcept;
long clock() noexcept;

// These end the launch with an error, where the C library's would end the process.
__attribute__((noreturn)) inline void __assert_fail(const char* assertion, const char* file,
                                                    unsigned line, const char*) noexcept {
  hipjit::cpu::trap(assertion, file, line);
}
__attribute__((noreturn)) inline void abort() noexcept { hipjit::cpu::trap(nullptr, nullptr, 0); }
}

#define __builtin_trap() hipjit::cpu::trap()
#define __trap() hipjit::cpu::trap()

#ifdef NDEBUG
#define assert(...) void(0)
#else
#define assert(...) ((__VA_ARGS__) ? void(0) : hipjit::cpu::trap(#__VA_ARGS__))
#endif

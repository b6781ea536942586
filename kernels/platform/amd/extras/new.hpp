// provides: new
#pragma once
#pragma clang system_header

// A source that includes <new> gets the same from there.
#if !defined(__HIPJIT_STANDARD_LIBRARY)
__device__ inline void* operator new(size_t, void* place) noexcept { return place; }
__device__ inline void* operator new[](size_t, void* place) noexcept { return place; }
__device__ inline void operator delete(void*, void*) noexcept {}
__device__ inline void operator delete[](void*, void*) noexcept {}

__device__ inline void* operator new(size_t size) { return malloc(size == 0 ? 1 : size); }
__device__ inline void* operator new[](size_t size) { return operator new(size); }
__device__ inline void operator delete(void* block) noexcept { free(block); }
__device__ inline void operator delete[](void* block) noexcept { free(block); }
__device__ inline void operator delete(void* block, size_t) noexcept { free(block); }
__device__ inline void operator delete[](void* block, size_t) noexcept { free(block); }
#endif

// Operations of the sorts for which some chips have an instruction.
#pragma once

#include <hipjit/kernels/platform/wave.hpp>

namespace hipjit::kernels {

HIPJIT_INLINE unsigned high_product(unsigned a, unsigned b) { return __umulhi(a, b); }

/// Starts to bring device memory into the L2 cache, on chips where one instruction can.
HIPJIT_INLINE void prefetch_bytes([[maybe_unused]] const void* address,
                                  [[maybe_unused]] unsigned bytes) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
  const auto begin = (__cvta_generic_to_global(address) + 15) & ~15UL;
  if (bytes >= 32)
    asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;"
                 :
                 : "l"(begin), "r"((bytes - 15) & ~15U));
#endif
}

/// The block's dynamic shared memory, of which the launch asked for `bytes`.
template <class Storage, int bytes>
HIPJIT_INLINE Storage& dynamic_shared() {
  static_assert(sizeof(Storage) <= bytes && alignof(Storage) <= 32);
  extern __shared__ __attribute__((aligned(32))) unsigned char sort_shared_memory[];
  return *reinterpret_cast<Storage*>(sort_shared_memory);
}

}  // namespace hipjit::kernels

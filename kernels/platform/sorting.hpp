// Operations of the sorts for which some chips have an instruction.
#pragma once

#include <hipjit/kernels/wave/scan.hpp>

namespace hipjit::kernels {

HIPJIT_INLINE unsigned high_product(unsigned a, unsigned b) { return __umulhi(a, b); }

/// The least `word` in the wave, for every lane.
HIPJIT_INLINE unsigned wave_least(unsigned word) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  return __reduce_min_sync(~0U, word);
#else
#pragma unroll
  for (int mask = 1; mask < wave_size; mask *= 2) word = lesser(word, shuffle_word_xor(word, mask));
  return word;
#endif
}

HIPJIT_INLINE unsigned long wave_least(unsigned long word) {
  const auto upper = static_cast<unsigned>(word >> 32);
  const unsigned least_upper = wave_least(upper);
  const unsigned least_lower = wave_least(upper == least_upper ? static_cast<unsigned>(word) : ~0U);
  return static_cast<unsigned long>(least_upper) << 32 | least_lower;
}

/// The sum of `word` over the wave, for every lane.
template <class Word>
HIPJIT_INLINE Word wave_total(Word word) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  if constexpr (sizeof(Word) == 4) return __reduce_add_sync(~0U, word);
#endif
  return shuffle(wave_inclusive_sum(word), wave_size - 1);
}

/// The lanes that hold the same word as this one. The time grows with the number of distinct words.
HIPJIT_INLINE LaneMask lanes_alike(unsigned word) {
#if defined(__HIP_PLATFORM_NVIDIA__)
  return __match_any_sync(~0U, word);
#else
  LaneMask alike = 0;
  for (LaneMask left = ~LaneMask{0}; left != 0;) {
    const bool matches = word == shuffle_word(word, lowest_bit(left));
    const LaneMask matching = ballot(matches);
    if (matches) alike = matching;
    left &= ~matching;
  }
  return alike;
#endif
}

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

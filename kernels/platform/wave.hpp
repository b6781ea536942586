// A wave's width, votes and word shuffles. Every lane of the wave must make each call together.
#pragma once

#include <hipjit/kernels/platform/basics.hpp>

namespace hipjit::kernels {

#if defined(__HIP_PLATFORM_NVIDIA__)
inline constexpr int wave_size = 32;
#elif defined(HIPJIT_CPU_WAVE_SIZE)
inline constexpr int wave_size = HIPJIT_CPU_WAVE_SIZE;
#elif defined(HIPJIT_PLATFORM_CPU)
inline constexpr int wave_size = 1;
#elif defined(__GFX8__) || defined(__GFX9__)
inline constexpr int wave_size = 64;
#elif defined(__GFX10__) || defined(__GFX11__) || !defined(__AMDGCN_WAVEFRONT_SIZE)
inline constexpr int wave_size = 32;
#else
inline constexpr int wave_size = __AMDGCN_WAVEFRONT_SIZE;
#endif

template <int threads>
struct WavesIn {
  static_assert(threads % wave_size == 0, "a block must be a whole number of waves");
  static constexpr int count = threads / wave_size;
};
template <int threads>
inline constexpr int waves_in = WavesIn<threads>::count;

/// One bit for each lane, and no more.
using LaneMask = meta::If<wave_size == 64, unsigned long, unsigned>;
inline constexpr LaneMask all_lanes = ~LaneMask{0};

// Blocks and grids are one-dimensional.
HIPJIT_INLINE int thread_id() { return static_cast<int>(threadIdx.x); }
HIPJIT_INLINE int lane_id() { return static_cast<int>(threadIdx.x % wave_size); }
HIPJIT_INLINE int wave_id() { return static_cast<int>(threadIdx.x / wave_size); }
HIPJIT_INLINE Index block_id() { return blockIdx.x; }
HIPJIT_INLINE Index block_count() { return gridDim.x; }

HIPJIT_INLINE LaneMask lanes_below() { return (LaneMask{1} << lane_id()) - 1; }

HIPJIT_INLINE int count_ones(unsigned bits) { return __popc(bits); }
HIPJIT_INLINE int count_ones(unsigned long bits) { return __popcll(bits); }
/// The position of the highest set bit, or -1.
HIPJIT_INLINE int highest_bit(unsigned bits) { return 31 - __clz(static_cast<int>(bits)); }
HIPJIT_INLINE int highest_bit(unsigned long bits) {
  return 63 - __clzll(static_cast<long long>(bits));
}
/// The position of the lowest set bit, or -1.
HIPJIT_INLINE int lowest_bit(unsigned bits) {
  return static_cast<int>(__ffs(static_cast<int>(bits))) - 1;
}
HIPJIT_INLINE int lowest_bit(unsigned long bits) {
  return static_cast<int>(__ffsll(static_cast<long long>(bits))) - 1;
}

// shuffle_word_up and _down leave a lane whose source is outside the wave with its own word.
#if defined(HIPJIT_PLATFORM_CPU) && !defined(HIPJIT_CPU_WAVE_SIZE)

HIPJIT_INLINE LaneMask ballot(bool vote) { return vote ? 1 : 0; }
HIPJIT_INLINE unsigned shuffle_word(unsigned word, int) { return word; }
HIPJIT_INLINE unsigned shuffle_word_up(unsigned word, int) { return word; }
HIPJIT_INLINE unsigned shuffle_word_down(unsigned word, int) { return word; }
HIPJIT_INLINE unsigned shuffle_word_xor(unsigned word, int) { return word; }

#elif defined(__HIP_PLATFORM_NVIDIA__) || defined(HIPJIT_PLATFORM_CPU)

HIPJIT_INLINE LaneMask ballot(bool vote) { return __ballot_sync(all_lanes, vote); }
HIPJIT_INLINE unsigned shuffle_word(unsigned word, int lane) {
  return __shfl_sync(all_lanes, word, lane);
}
HIPJIT_INLINE unsigned shuffle_word_up(unsigned word, int by) {
  return __shfl_up_sync(all_lanes, word, by);
}
HIPJIT_INLINE unsigned shuffle_word_down(unsigned word, int by) {
  return __shfl_down_sync(all_lanes, word, by);
}
HIPJIT_INLINE unsigned shuffle_word_xor(unsigned word, int mask) {
  return __shfl_xor_sync(all_lanes, word, mask);
}

#else

HIPJIT_INLINE LaneMask ballot(bool vote) { return static_cast<LaneMask>(__ballot(vote)); }
HIPJIT_INLINE unsigned shuffle_word(unsigned word, int lane) {
  return __shfl(word, lane, wave_size);
}
HIPJIT_INLINE unsigned shuffle_word_up(unsigned word, int by) {
  return __shfl_up(word, by, wave_size);
}
HIPJIT_INLINE unsigned shuffle_word_down(unsigned word, int by) {
  return __shfl_down(word, by, wave_size);
}
HIPJIT_INLINE unsigned shuffle_word_xor(unsigned word, int mask) {
  return __shfl_xor(word, mask, wave_size);
}

#endif

/// Orders the shared-memory accesses of one wave's lanes.
HIPJIT_INLINE void wave_barrier() {
#if defined(__HIP_PLATFORM_NVIDIA__) || defined(HIPJIT_PLATFORM_CPU)
  __syncwarp();
#else
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
  __builtin_amdgcn_wave_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
#endif
}

HIPJIT_INLINE void block_barrier() { __syncthreads(); }

/// A block barrier that also tells every thread whether any voted true.
HIPJIT_INLINE bool any_in_block(bool vote) { return __syncthreads_or(vote ? 1 : 0) != 0; }

}  // namespace hipjit::kernels

// CUDA's masked warp functions. A wave runs in lock step, so a shuffle needs no mask. CUDA's full
// mask, 0xffffffff, means the whole wave here: `for (d = warpSize / 2; ...)` must still reach every
// lane. Code that counts on 32 lanes passes that as the width.
// provides: __shfl_sync __shfl_up_sync __shfl_down_sync __shfl_xor_sync
// provides: __ballot_sync __any_sync __all_sync __match_any_sync __match_all_sync __activemask
#pragma once
#pragma clang system_header

#define __HIPJIT_WARP_FUNCTION __device__ __attribute__((always_inline)) inline

namespace __hipjit_warp {

template <class Mask>
__HIPJIT_WARP_FUNCTION unsigned long long votes(Mask mask, bool vote) {
  constexpr unsigned long long k_mask_bits = sizeof(Mask) < 8 ? ~0U : ~0ULL;
  const bool is_full = sizeof(Mask) < 8 && static_cast<unsigned>(mask) == ~0U;
  return __ballot(vote) & (is_full ? ~0ULL : static_cast<unsigned long long>(mask) & k_mask_bits);
}

// Word by word, so that it serves half, complex and vector types too.
template <class T, class Shuffle>
__HIPJIT_WARP_FUNCTION T shuffled(T value, Shuffle shuffle) {
  int words[(sizeof(T) + 3) / 4] = {};
  __builtin_memcpy(words, &value, sizeof value);
  for (int& word : words) word = shuffle(word);
  __builtin_memcpy(&value, words, sizeof value);
  return value;
}

}  // namespace __hipjit_warp

// The width has no default, since warp_size.hpp may be about to replace warpSize.
#define __HIPJIT_SHUFFLE(name)                                                          \
  template <class Mask, class T, class... Width>                                        \
  __HIPJIT_WARP_FUNCTION T name##_sync(Mask, T value, int lane, Width... width) {       \
    return __hipjit_warp::shuffled(                                                     \
        value, [=](int word) { return name(word, lane, static_cast<int>(width)...); }); \
  }
__HIPJIT_SHUFFLE(__shfl)
__HIPJIT_SHUFFLE(__shfl_up)
__HIPJIT_SHUFFLE(__shfl_down)
__HIPJIT_SHUFFLE(__shfl_xor)
#undef __HIPJIT_SHUFFLE

template <class Mask>
__HIPJIT_WARP_FUNCTION unsigned long long __ballot_sync(Mask mask, int vote) {
  return __hipjit_warp::votes(mask, vote != 0);
}

template <class Mask>
__HIPJIT_WARP_FUNCTION int __any_sync(Mask mask, int vote) {
  return __hipjit_warp::votes(mask, vote != 0) != 0;
}

template <class Mask>
__HIPJIT_WARP_FUNCTION int __all_sync(Mask mask, int vote) {
  return __hipjit_warp::votes(mask, vote == 0) == 0;
}

template <class Mask, class T>
__HIPJIT_WARP_FUNCTION unsigned long long __match_any_sync(Mask mask, T value) {
  unsigned long long bits = 0;
  __builtin_memcpy(&bits, &value, sizeof value);
  unsigned long long peers = __hipjit_warp::votes(mask, true);
  for (unsigned bit = 0; bit < 8 * sizeof value; ++bit) {
    const bool is_set = ((bits >> bit) & 1) != 0;
    const unsigned long long set = __hipjit_warp::votes(mask, is_set);
    peers &= is_set ? set : ~set;
  }
  return peers;
}

template <class Mask, class T>
__HIPJIT_WARP_FUNCTION unsigned long long __match_all_sync(Mask mask, T value, int* are_alike) {
  const unsigned long long lanes = __hipjit_warp::votes(mask, true);
  *are_alike = __match_any_sync(mask, value) == lanes;
  return *are_alike != 0 ? lanes : 0;
}

__HIPJIT_WARP_FUNCTION unsigned long long __activemask() { return __ballot(1); }

#undef __HIPJIT_WARP_FUNCTION

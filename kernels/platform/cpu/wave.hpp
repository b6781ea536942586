// Barriers, shuffles and votes: each stops the thread until the others it needs have arrived.
#pragma once

#include <hipjit/kernels/platform/cpu/path.hpp>
#include <hipjit/kernels/platform/cpu/thread.hpp>

#ifdef HIPJIT_CPU_WAVE_SIZE
static constexpr int warpSize = HIPJIT_CPU_WAVE_SIZE;
#else
static constexpr int warpSize = 32;
#endif

__forceinline__ unsigned __lane_id() { return hipjit::cpu::thread_rank() % warpSize; }

// lib/engines/clang/cpu_rewrite.hpp knows these by their names, and inserts calls of the two that
// keep a thread's path.
extern "C" {

/// CUDA's full mask of 32 bits means the whole wave at either width.
__forceinline__ hipjit::cpu::Word hipjit_lanes_of(hipjit::cpu::Word mask) {
  return mask == 0xffffffff ? ~0ULL : mask;
}

__forceinline__ __attribute__((nodebug)) hipjit::cpu::Path* hipjit_path() {
  static __thread hipjit::cpu::Path paths[hipjit::cpu::k_max_block_threads];
  return &paths[hipjit::cpu::thread_rank()];
}

/// At the start of a function. Gives the number of steps that lead to it.
__forceinline__ __attribute__((nodebug)) unsigned hipjit_begin_steps(unsigned is_kernel) {
  hipjit::cpu::Path& path = *hipjit_path();
  if (is_kernel != 0) path.length = 0;
  path.steps[path.length] = 0;
  return path.length;
}

/// Before a call, and at the top of a loop, that lies within `loops` loops of its function.
__forceinline__ __attribute__((nodebug)) void hipjit_take_step(unsigned depth, unsigned loops,
                                                               unsigned position) {
  constexpr unsigned k_max_path_steps = hipjit::cpu::k_max_path_steps;
  constexpr unsigned k_iteration_bits = hipjit::cpu::k_iteration_bits;
  hipjit::cpu::Path& path = *hipjit_path();
  const unsigned index = depth + loops < k_max_path_steps ? depth + loops : k_max_path_steps - 1;
  hipjit::cpu::Word& step = path.steps[index];
  const bool repeats = step >> k_iteration_bits == position && index == depth + loops;
  step = repeats ? step + 1 : 1ULL * position << k_iteration_bits;
  path.steps[path.length = index + 1] = 0;
}
}

namespace hipjit {
namespace cpu {

/// The mask that stands for whichever lanes are active. A source that uses it gets paths.
__forceinline__ Word active_lanes() {
  __attribute__((used)) static constexpr auto begin = &hipjit_begin_steps;
  __attribute__((used)) static constexpr auto step = &hipjit_take_step;
  return 0;
}

/// As a default argument, the place of the call. Threads that are together have the same one.
struct Site {
  __forceinline__ Site(unsigned line = __builtin_LINE(), unsigned column = __builtin_COLUMN())
      : value(Word(line) << 20 | (column & 0xfffff)) {}

  Word value;
};

__forceinline__ Word vote(Stop kind, Word mask, Word value, Site site) {
  return stop(kind, site.value, hipjit_lanes_of(mask), value);
}

template <class Type>
__forceinline__ Type shuffle(Word mask, Type value, unsigned source, Site site) {
  auto* bytes = reinterpret_cast<unsigned char*>(__builtin_addressof(value));
  for (unsigned done = 0; done < sizeof value; done += sizeof(Word)) {
    const unsigned size = sizeof value - done < sizeof(Word) ? sizeof value - done : sizeof(Word);
    Word word = 0;
    __builtin_memcpy(&word, bytes + done, size);
    word = stop(Stop::shuffle, site.value, hipjit_lanes_of(mask), word, source % warpSize);
    __builtin_memcpy(bytes + done, &word, size);
  }
  return value;
}

__forceinline__ unsigned lane_at(unsigned lane, unsigned source, unsigned width) {
  return (lane & ~(width - 1)) + (source & (width - 1));
}
__forceinline__ unsigned lane_up(unsigned lane, unsigned delta, unsigned width) {
  return (lane & (width - 1)) < delta ? lane : lane - delta;
}
__forceinline__ unsigned lane_down(unsigned lane, unsigned delta, unsigned width) {
  return delta >= width - (lane & (width - 1)) ? lane : lane + delta;
}
__forceinline__ unsigned lane_xor(unsigned lane, unsigned bits, unsigned width) {
  return (lane ^ bits) >= ((lane + width) & ~(width - 1)) ? lane : lane ^ bits;
}

template <class Type>
__forceinline__ Word word_of(Type value) {
  static_assert(sizeof value <= sizeof(Word), "a match compares at most 64 bits");
  Word word = 0;
  __builtin_memcpy(&word, &value, sizeof value);
  return word;
}

}  // namespace cpu
}  // namespace hipjit

#define HIPJIT_SITE hipjit::cpu::Site site = {}

__forceinline__ int __syncthreads_count(int predicate, HIPJIT_SITE) {
  return int(hipjit::cpu::stop(hipjit::cpu::Stop::barrier, site.value, 0, predicate != 0));
}
__forceinline__ void __syncthreads(HIPJIT_SITE) { __syncthreads_count(0, site); }
__forceinline__ int __syncthreads_or(int predicate, HIPJIT_SITE) {
  return __syncthreads_count(predicate, site) != 0;
}
__forceinline__ int __syncthreads_and(int predicate, HIPJIT_SITE) {
  return __syncthreads_count(!predicate, site) == 0;
}
__forceinline__ void __syncwarp(unsigned long long mask = ~0ULL, HIPJIT_SITE) {
  hipjit::cpu::vote(hipjit::cpu::Stop::wave_barrier, mask, 0, site);
}

/// Lets other threads run. A loop that waits for another thread must call it.
__forceinline__ void __nanosleep(unsigned) { hipjit::cpu::stop(hipjit::cpu::Stop::yield); }

__forceinline__ unsigned long long __ballot_sync(unsigned long long mask, int predicate,
                                                 HIPJIT_SITE) {
  return hipjit::cpu::vote(hipjit::cpu::Stop::ballot, mask, predicate != 0, site);
}
__forceinline__ int __any_sync(unsigned long long mask, int predicate, HIPJIT_SITE) {
  return __ballot_sync(mask, predicate, site) != 0;
}
__forceinline__ int __all_sync(unsigned long long mask, int predicate, HIPJIT_SITE) {
  return __ballot_sync(mask, !predicate, site) == 0;
}
__forceinline__ unsigned long long __ballot(int predicate, HIPJIT_SITE) {
  return __ballot_sync(hipjit::cpu::active_lanes(), predicate, site);
}
__forceinline__ int __any(int predicate, HIPJIT_SITE) {
  return __any_sync(hipjit::cpu::active_lanes(), predicate, site);
}
__forceinline__ int __all(int predicate, HIPJIT_SITE) {
  return __all_sync(hipjit::cpu::active_lanes(), predicate, site);
}
__forceinline__ unsigned long long __activemask(HIPJIT_SITE) { return __ballot(1, site); }

template <class Type>
__forceinline__ unsigned long long __match_any_sync(unsigned long long mask, Type value,
                                                    HIPJIT_SITE) {
  return hipjit::cpu::vote(hipjit::cpu::Stop::match, mask, hipjit::cpu::word_of(value), site);
}
template <class Type>
__forceinline__ unsigned long long __match_all_sync(unsigned long long mask, Type value,
                                                    int* all_equal, HIPJIT_SITE) {
  const unsigned long long same = __match_any_sync(mask, value, site);
  *all_equal = same == __ballot_sync(mask, 1, site);
  return *all_equal ? same : 0;
}
template <class Type>
__forceinline__ unsigned long long __match_any(Type value, HIPJIT_SITE) {
  return __match_any_sync(hipjit::cpu::active_lanes(), value, site);
}
template <class Type>
__forceinline__ unsigned long long __match_all(Type value, int* all_equal, HIPJIT_SITE) {
  return __match_all_sync(hipjit::cpu::active_lanes(), value, all_equal, site);
}

#define HIPJIT_SHUFFLE(name, lane_from)                                                           \
  template <class Type>                                                                           \
  __forceinline__ Type name##_sync(unsigned long long mask, Type value, unsigned operand,         \
                                   int width = warpSize, HIPJIT_SITE) {                           \
    return hipjit::cpu::shuffle(mask, value, hipjit::cpu::lane_from(__lane_id(), operand, width), \
                                site);                                                            \
  }                                                                                               \
  template <class Type>                                                                           \
  __forceinline__ Type name(Type value, unsigned operand, int width = warpSize, HIPJIT_SITE) {    \
    return name##_sync(hipjit::cpu::active_lanes(), value, operand, width, site);                 \
  }
HIPJIT_SHUFFLE(__shfl, lane_at)
HIPJIT_SHUFFLE(__shfl_up, lane_up)
HIPJIT_SHUFFLE(__shfl_down, lane_down)
HIPJIT_SHUFFLE(__shfl_xor, lane_xor)
#undef HIPJIT_SHUFFLE

#define HIPJIT_REDUCE(name, combined)                                            \
  template <class Type>                                                          \
  inline Type name(unsigned long long mask, Type value, HIPJIT_SITE) {           \
    unsigned long long lanes = __ballot_sync(mask, 1, site);                     \
    Type a = __shfl_sync(mask, value, __builtin_ctzll(lanes), warpSize, site);   \
    while ((lanes &= lanes - 1) != 0) {                                          \
      Type b = __shfl_sync(mask, value, __builtin_ctzll(lanes), warpSize, site); \
      a = (combined);                                                            \
    }                                                                            \
    return a;                                                                    \
  }
HIPJIT_REDUCE(__reduce_add_sync, a + b)
HIPJIT_REDUCE(__reduce_min_sync, b < a ? b : a)
HIPJIT_REDUCE(__reduce_max_sync, a < b ? b : a)
HIPJIT_REDUCE(__reduce_and_sync, (a & b))
HIPJIT_REDUCE(__reduce_or_sync, a | b)
HIPJIT_REDUCE(__reduce_xor_sync, a ^ b)
#undef HIPJIT_REDUCE
#undef HIPJIT_SITE

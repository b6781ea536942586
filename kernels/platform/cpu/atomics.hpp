// HIP's atomics, which are relaxed, and its fences. They are templates so that a source's own
// overloads take precedence.
#pragma once

#include <hipjit/kernels/platform/cpu/traits.hpp>

namespace hipjit {
namespace cpu {

template <class Type>
using Number = platform::If<Kind<Type>::is_number, Type>;

template <class Type>
__forceinline__ bool compare_exchange(Type* address, Type& expected, Type desired) {
  return __atomic_compare_exchange(address, &expected, &desired, false, __ATOMIC_RELAXED,
                                   __ATOMIC_RELAXED);
}

/// Replaces the value by `update(value)`, and returns the old one.
template <class Type, class Update>
__forceinline__ Type atomic_update(Type* address, Update update) {
  Type old;
  __atomic_load(address, &old, __ATOMIC_RELAXED);
  while (!compare_exchange<Type>(address, old, update(old))) {
  }
  return old;
}

}  // namespace cpu
}  // namespace hipjit

#define HIPJIT_ATOMIC(name, result)                                                    \
  template <class Type>                                                                \
  __forceinline__ Type name(Type* address, hipjit::cpu::Number<Type> value) {          \
    return result;                                                                     \
  }                                                                                    \
  template <class Type>                                                                \
  __forceinline__ Type name##_block(Type* address, hipjit::cpu::Number<Type> value) {  \
    return name(address, value);                                                       \
  }                                                                                    \
  template <class Type>                                                                \
  __forceinline__ Type name##_system(Type* address, hipjit::cpu::Number<Type> value) { \
    return name(address, value);                                                       \
  }
#define HIPJIT_UPDATE(updated) \
  hipjit::cpu::atomic_update(address, [value](Type old) { return updated; })
HIPJIT_ATOMIC(atomicAdd, __atomic_fetch_add(address, value, __ATOMIC_RELAXED))
HIPJIT_ATOMIC(atomicSub, __atomic_fetch_sub(address, value, __ATOMIC_RELAXED))
HIPJIT_ATOMIC(atomicAnd, __atomic_fetch_and(address, value, __ATOMIC_RELAXED))
HIPJIT_ATOMIC(atomicOr, __atomic_fetch_or(address, value, __ATOMIC_RELAXED))
HIPJIT_ATOMIC(atomicXor, __atomic_fetch_xor(address, value, __ATOMIC_RELAXED))
HIPJIT_ATOMIC(atomicExch, (__atomic_exchange(address, &value, &value, __ATOMIC_RELAXED), value))
HIPJIT_ATOMIC(atomicMin, HIPJIT_UPDATE(value < old ? value : old))
HIPJIT_ATOMIC(atomicMax, HIPJIT_UPDATE(old < value ? value : old))
HIPJIT_ATOMIC(atomicInc, HIPJIT_UPDATE(old >= value ? 0 : old + 1))
HIPJIT_ATOMIC(atomicDec, HIPJIT_UPDATE(old == 0 || old > value ? value : old - 1))
#undef HIPJIT_UPDATE
#undef HIPJIT_ATOMIC

#define HIPJIT_COMPARE_AND_SWAP(name)                                          \
  template <class Type>                                                        \
  __forceinline__ Type name(Type* address, hipjit::cpu::Number<Type> expected, \
                            hipjit::cpu::Number<Type> desired) {               \
    hipjit::cpu::compare_exchange(address, expected, desired);                 \
    return expected;                                                           \
  }
HIPJIT_COMPARE_AND_SWAP(atomicCAS)
HIPJIT_COMPARE_AND_SWAP(atomicCAS_block)
HIPJIT_COMPARE_AND_SWAP(atomicCAS_system)
#undef HIPJIT_COMPARE_AND_SWAP

// All threads of a block share one core.
__forceinline__ void __threadfence_block() { __atomic_signal_fence(__ATOMIC_SEQ_CST); }
__forceinline__ void __threadfence() { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
__forceinline__ void __threadfence_system() { __threadfence(); }

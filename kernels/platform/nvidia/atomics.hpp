// The atomics that HIP has and CUDA lacks. As templates, they give way to CUDA's and the source's.
#pragma once

#include <hipjit/kernels/platform/common/traits.hpp>

namespace hipjit {
namespace platform {

template <class Type>
using AtomicNumber = If<Same<Type, float>::value || Same<Type, double>::value ||
                            Same<Type, long>::value || Same<Type, unsigned long>::value ||
                            Same<Type, long long>::value || Same<Type, unsigned long long>::value,
                        Type>;

template <unsigned bytes>
struct AtomicWord {
  using type = unsigned long long;
};
template <>
struct AtomicWord<4> {
  using type = unsigned;
};

template <class To, class From>
__device__ __forceinline__ To same_bits(From from) {
  To to;
  memcpy(&to, &from, sizeof to);
  return to;
}

/// Calls `operation` with the address and value as unsigned integers.
template <class Type, class Operation, class Word = typename AtomicWord<sizeof(Type)>::type>
__device__ __forceinline__ Type on_bits(Type* address, Type value, Operation operation) {
  return same_bits<Type>(operation(reinterpret_cast<Word*>(address), same_bits<Word>(value)));
}

template <class Type, class Update, class Word = typename AtomicWord<sizeof(Type)>::type>
__device__ __forceinline__ Type atomic_update(Type* address, Update update) {
  Word* const word = reinterpret_cast<Word*>(address);
  Word seen = *static_cast<volatile Word*>(word), expected;
  do {
    expected = seen;
    seen = atomicCAS(word, expected, same_bits<Word>(Type(update(same_bits<Type>(expected)))));
  } while (seen != expected);
  return same_bits<Type>(seen);
}

}  // namespace platform
}  // namespace hipjit

#define HIPJIT_ATOMIC(name) \
  template <class Type>     \
  __device__ __forceinline__ Type name(Type* address, hipjit::platform::AtomicNumber<Type> value)
#define HIPJIT_WORD typename hipjit::platform::AtomicWord<sizeof(Type)>::type
#define HIPJIT_BITWISE(name)                                                               \
  HIPJIT_ATOMIC(name) {                                                                    \
    return hipjit::platform::on_bits(                                                      \
        address, value, [](HIPJIT_WORD* to, HIPJIT_WORD bits) { return name(to, bits); }); \
  }
HIPJIT_BITWISE(atomicAnd)
HIPJIT_BITWISE(atomicOr)
HIPJIT_BITWISE(atomicXor)
HIPJIT_BITWISE(atomicExch)

template <class Type>
__device__ __forceinline__ Type
atomicAdd(Type* address,
          hipjit::platform::If<Type(0.5) == 0, hipjit::platform::AtomicNumber<Type>> value) {
  return atomicAdd(reinterpret_cast<unsigned long long*>(address),
                   static_cast<unsigned long long>(value));
}
HIPJIT_ATOMIC(atomicSub) { return atomicAdd(address, Type(-value)); }
HIPJIT_ATOMIC(atomicMin) {
  return hipjit::platform::atomic_update(address,
                                         [=](Type old) { return value < old ? value : old; });
}
HIPJIT_ATOMIC(atomicMax) {
  return hipjit::platform::atomic_update(address,
                                         [=](Type old) { return old < value ? value : old; });
}

template <class Type>
__device__ __forceinline__ Type atomicCAS(Type* address,
                                          hipjit::platform::AtomicNumber<Type> expected,
                                          hipjit::platform::AtomicNumber<Type> desired) {
  return hipjit::platform::on_bits(address, desired, [=](HIPJIT_WORD* to, HIPJIT_WORD bits) {
    return atomicCAS(to, hipjit::platform::same_bits<HIPJIT_WORD>(expected), bits);
  });
}
#undef HIPJIT_BITWISE
#undef HIPJIT_WORD
#undef HIPJIT_ATOMIC

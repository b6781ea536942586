// Asks the compiler about the fields of a kernel's struct, for lib/runtime/struct_checks.cpp.
//
// It follows the user's source and macros, hence the long names, and it is valid from C++11 on. No
// question is an error, whatever the struct is.
#pragma once

#include <hipjit/portable/parameter.hpp>

#ifdef __clang__
#pragma clang diagnostic ignored "-Weverything"
#endif

namespace hipjit {
namespace probe {

using detail::TypeCode;

template <class ProbedType>
struct Pointee {
  using Result = ProbedType;
};
template <class ProbedType>
struct Pointee<ProbedType*> : Pointee<ProbedType> {};
template <class ProbedType>
struct Pointee<const ProbedType> : Pointee<ProbedType> {};

template <int parameter_index, class FirstType, class... OtherTypes>
struct Parameter : Parameter<parameter_index - 1, OtherTypes...> {};
template <class FirstType, class... OtherTypes>
struct Parameter<0, FirstType, OtherTypes...> : Pointee<FirstType> {};

template <int parameter_index, class... ProbedTypes>
__device__ Parameter<parameter_index, ProbedTypes...> parameter_of(void (*)(ProbedTypes...));

/// As StructLayout::Leaf::element.
template <class ProbedType>
struct LeafCode {
  static constexpr TypeCode k_code = detail::ElementCode<ProbedType>::k_code & 0xffffffff;
};

/// Deduction drops the field's qualifiers.
template <class ProbedType>
__device__ LeafCode<ProbedType> code_of(const volatile ProbedType* field_address);

template <bool is_wanted>
struct OnlyIf {};
template <>
struct OnlyIf<true> {
  using Result = void;
};

/// Initialises only a field of one type, so that braces are elided down to it.
template <TypeCode wanted_code>
struct Exactly {
  template <class ProbedType,
            class = typename OnlyIf<LeafCode<ProbedType>::k_code == wanted_code>::Result>
  __device__ operator ProbedType() const;
};

}  // namespace probe
}  // namespace hipjit

#define HIPJIT_ASK_PARAMETER(index, ...) \
  using HipjitProbed = decltype(hipjit::probe::parameter_of<index>(__VA_ARGS__))::Result;

// A field that the struct lacks has the size 0.
#define HIPJIT_ASK_FIELD(index, path)                                                             \
  template <class ProbedType, class = void>                                                       \
  struct HipjitField##index {                                                                     \
    static constexpr unsigned long long k_size = 0, k_offset = 0, k_code = 0;                     \
  };                                                                                              \
  template <class ProbedType>                                                                     \
  struct HipjitField##index<ProbedType, decltype(void(&static_cast<ProbedType*>(nullptr)->path))> \
      : decltype(hipjit::probe::code_of(&static_cast<ProbedType*>(nullptr)->path)) {              \
    static constexpr unsigned long long k_size = sizeof(static_cast<ProbedType*>(nullptr)->path); \
    static constexpr unsigned long long k_offset = HIPJIT_OFFSET_OF(ProbedType, path);            \
  };
#define HIPJIT_FIELD_ANSWER(index)                                                      \
  HipjitField##index<HipjitProbed>::k_size, HipjitField##index<HipjitProbed>::k_offset, \
      HipjitField##index<HipjitProbed>::k_code

#ifdef __clang__
#define HIPJIT_OFFSET_OF __builtin_offsetof
#else
#define HIPJIT_OFFSET_OF(ProbedType, path) __INTADDR__(&static_cast<ProbedType*>(nullptr)->path)
#endif

// Only an aggregate shows the order of its fields, so any other struct may have the same.
#define HIPJIT_ASK_ORDER(...)                                               \
  template <class ProbedType, class = void>                                 \
  struct HipjitOrder {                                                      \
    static constexpr bool k_may_match = !__is_aggregate(ProbedType);        \
  };                                                                        \
  template <class ProbedType>                                               \
  struct HipjitOrder<ProbedType, decltype(void(ProbedType{__VA_ARGS__}))> { \
    static constexpr bool k_may_match = true;                               \
  };
#define HIPJIT_ORDER_ANSWER HipjitOrder<HipjitProbed>::k_may_match

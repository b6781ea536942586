// Describes a kernel parameter's type as one number. Host and device compute it in the same way, so
// that a launch can compare them. It follows the user's source and macros, hence the long names,
// and it is valid from C++11 on.
#pragma once

namespace hipjit {
namespace detail {

using TypeCode = unsigned long long;

/// Bits 0-3 of a TypeCode; bits 8-31 are the size. A pointer has its pointee's code from bit 32 on.
enum TypeCodeKind : TypeCode {
  k_code_opaque,  ///< void, a function or an incomplete type.
  k_code_bool,
  k_code_signed,
  k_code_unsigned,
  k_code_floating,
  k_code_record,
  k_code_pointer,
  k_code_null,
  k_code_const = 16,
};

template <class CodedType, class = void>
struct TypeCodeOf {
  static constexpr TypeCode k_code = k_code_opaque;
};

template <class CodedType, bool = __is_enum(CodedType)>
struct CompleteTypeCode {
  static constexpr TypeCode k_code = k_code_record | (sizeof(CodedType) & 0xffffff) << 8;
};
template <class CodedType>
struct CompleteTypeCode<CodedType, true> : CompleteTypeCode<__underlying_type(CodedType)> {};

template <class CodedType>
struct TypeCodeOf<CodedType, decltype(void(static_cast<CodedType (*)[1]>(nullptr)),
                                      void(sizeof(CodedType)))> : CompleteTypeCode<CodedType> {};

#define HIPJIT_TYPE_CODE(CodedType, kind)                               \
  template <>                                                           \
  struct CompleteTypeCode<CodedType, false> {                           \
    static constexpr TypeCode k_code = (kind) | sizeof(CodedType) << 8; \
  };
HIPJIT_TYPE_CODE(bool, k_code_bool)
HIPJIT_TYPE_CODE(char, k_code_signed)
HIPJIT_TYPE_CODE(signed char, k_code_signed)
HIPJIT_TYPE_CODE(short, k_code_signed)
HIPJIT_TYPE_CODE(int, k_code_signed)
HIPJIT_TYPE_CODE(long, k_code_signed)
HIPJIT_TYPE_CODE(long long, k_code_signed)
HIPJIT_TYPE_CODE(unsigned char, k_code_unsigned)
HIPJIT_TYPE_CODE(unsigned short, k_code_unsigned)
HIPJIT_TYPE_CODE(unsigned, k_code_unsigned)
HIPJIT_TYPE_CODE(unsigned long, k_code_unsigned)
HIPJIT_TYPE_CODE(unsigned long long, k_code_unsigned)
HIPJIT_TYPE_CODE(float, k_code_floating)
HIPJIT_TYPE_CODE(double, k_code_floating)
HIPJIT_TYPE_CODE(decltype(nullptr), k_code_null)
#undef HIPJIT_TYPE_CODE

/// An array counts as its elements.
template <class CodedType>
struct ElementCode : TypeCodeOf<CodedType> {};
template <class CodedType, decltype(sizeof(0)) element_count>
struct ElementCode<CodedType[element_count]> : ElementCode<CodedType> {};

template <class CodedType, TypeCode qualifier_code>
struct PointerCode {
  static constexpr TypeCode k_code =
      k_code_pointer | sizeof(void*) << 8 | (ElementCode<CodedType>::k_code | qualifier_code) << 32;
};
template <class CodedType>
struct CompleteTypeCode<CodedType*, false> : PointerCode<CodedType, 0> {};
template <class CodedType>
struct CompleteTypeCode<volatile CodedType*, false> : PointerCode<CodedType, 0> {};
template <class CodedType>
struct CompleteTypeCode<const CodedType*, false> : PointerCode<CodedType, k_code_const> {};
template <class CodedType>
struct CompleteTypeCode<const volatile CodedType*, false> : PointerCode<CodedType, k_code_const> {};

template <TypeCode... signature_codes>
struct SignatureCodes {
  TypeCode signature[sizeof...(signature_codes)] = {signature_codes...};
};

/// Of a variable's address, its code. Of a kernel's, k_code_null and then its parameters' codes.
template <class CodedType>
struct SignatureOf {
  using Codes = SignatureCodes<TypeCodeOf<CodedType>::k_code>;
};
template <class... CodedTypes>
struct SignatureOf<void (*)(CodedTypes...)> {
  using Codes = SignatureCodes<k_code_null, TypeCodeOf<CodedTypes>::k_code...>;
};
#if __cplusplus >= 201703L
template <class... CodedTypes>
struct SignatureOf<void (*)(CodedTypes...) noexcept> : SignatureOf<void (*)(CodedTypes...)> {};
#endif

}  // namespace detail
}  // namespace hipjit

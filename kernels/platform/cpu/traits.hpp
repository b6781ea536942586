#pragma once

#include <hipjit/kernels/platform/common/traits.hpp>

namespace hipjit {
namespace cpu {

/// Clang cannot mangle a signature that uses these built-ins directly.
template <class Type>
struct Kind {
  static constexpr bool is_number = __is_arithmetic(Type);
  static constexpr bool is_real = __is_floating_point(Type);
  static constexpr bool is_wide_integer = __is_integral(Type) && sizeof(Type) > sizeof(int);
};

}  // namespace cpu
}  // namespace hipjit

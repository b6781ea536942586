// Compares what a caller passes with what a kernel declares.
//
// A GPU's driver takes arguments as bytes, so a double passed for a float would be silently wrong.
// A number is converted here as C++ would convert it, and nothing is ever reinterpreted.
#pragma once

#include <hipjit/portable/parameter.hpp>

#include <cstdint>
#include <string>

namespace hipjit {

inline std::size_t size_of(detail::TypeCode type) { return type >> 8 & 0xffffff; }

/// Such as "pointer to const float".
std::string describe_type(detail::TypeCode type);

/// Whether it is a struct, or a pointer to one.
bool involves_struct(detail::TypeCode type);

/// Whether a pointer of type `given` may be used as one of type `wanted`.
bool is_compatible_pointer(detail::TypeCode given, detail::TypeCode wanted);

/// The bytes to pass for `value`, which may be `storage`; null if it cannot be passed.
const void* convert_argument(const void* value, detail::TypeCode given, detail::TypeCode wanted,
                             std::uint64_t& storage);

/// Whether converting fails only for some values.
bool is_matter_of_range(detail::TypeCode given, detail::TypeCode wanted);

}  // namespace hipjit

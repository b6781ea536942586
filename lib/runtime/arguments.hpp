// Compares what a caller passes with what a kernel declares.
#pragma once

#include <hipjit/portable/parameter.hpp>

#include <cstdint>
#include <string>

namespace hipjit {

/// Such as "pointer to const float".
std::string describe_type(detail::TypeCode type);

/// Whether a pointer of type `given` may be used as one of type `wanted`.
bool is_compatible_pointer(detail::TypeCode given, detail::TypeCode wanted);

/// The bytes to pass for `value`, which may be `storage`; null if it cannot be passed.
const void* convert_argument(const void* value, detail::TypeCode given, detail::TypeCode wanted,
                             std::uint64_t& storage);

/// Whether converting fails only for some values.
bool is_matter_of_range(detail::TypeCode given, detail::TypeCode wanted);

}  // namespace hipjit

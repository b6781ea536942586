#include "runtime/arguments.hpp"

#include <cmath>
#include <cstring>

#include "support/format.hpp"

namespace hipjit {
namespace {

using namespace detail;

TypeCode kind_of(TypeCode type) { return type & 15; }
TypeCode pointee_of(TypeCode type) { return type >> 32; }
bool is_const(TypeCode type) { return (type & k_code_const) != 0; }
bool is_integer(TypeCode type) {
  return kind_of(type) >= k_code_bool && kind_of(type) <= k_code_unsigned;
}

template <class Value>
Value load(const void* bytes) {
  Value value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

template <class Value>
const void* store(Value value, std::uint64_t& storage) {
  return std::memcpy(&storage, &value, sizeof value);
}

__int128 read_integer(const void* value, TypeCode type) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, value, size_of(type));
  const std::size_t unused = 64 - 8 * size_of(type);
  if (kind_of(type) != k_code_signed) return bits;
  return static_cast<std::int64_t>(bits << unused) >> unused;
}

bool fits(__int128 value, TypeCode type) {
  const std::size_t bits = kind_of(type) == k_code_bool ? 1 : 8 * size_of(type);
  const __int128 lowest = kind_of(type) == k_code_signed ? -(__int128{1} << (bits - 1)) : 0;
  return value >= lowest && value < lowest + (__int128{1} << bits);
}

template <class Number>
const void* store_floating(Number value, TypeCode type, std::uint64_t& storage) {
  if (size_of(type) == sizeof(double)) return store(static_cast<double>(value), storage);
  const auto narrow = static_cast<float>(value);
  const bool overflows = std::isinf(narrow) && !std::isinf(static_cast<double>(value));
  return overflows ? nullptr : store(narrow, storage);
}

std::string noun(TypeCode type) {
  const std::size_t bits = 8 * size_of(type);
  switch (kind_of(type)) {
    case k_code_bool:
      return "bool";
    case k_code_signed:
      return format("int{}", bits);
    case k_code_unsigned:
      return format("uint{}", bits);
    case k_code_floating:
      return bits == 32 ? "float" : "double";
    case k_code_record:
      return format("struct of {} bytes", size_of(type));
    case k_code_pointer:
      return "pointer";
    case k_code_null:
      return "nullptr";
    default:
      return "void";
  }
}

}  // namespace

std::string describe_type(TypeCode type) {
  if (kind_of(type) != k_code_pointer) return noun(type);
  return format("pointer to {}{}", is_const(pointee_of(type)) ? "const " : "",
                noun(pointee_of(type)));
}

bool involves_struct(TypeCode type) {
  return kind_of(kind_of(type) == k_code_pointer ? pointee_of(type) : type) == k_code_record;
}

bool is_compatible_pointer(TypeCode given, TypeCode wanted) {
  const TypeCode from = pointee_of(given), to = pointee_of(wanted);
  if (is_const(from) && !is_const(to)) return false;
  if (kind_of(from) == k_code_opaque || kind_of(to) == k_code_opaque) return true;
  // The host may have no float4 or __half, and hold them as floats or 16-bit integers.
  if (kind_of(to) == k_code_record && kind_of(from) != k_code_record) {
    return size_of(to) % size_of(from) == 0;
  }
  if (size_of(from) != size_of(to)) return false;
  return kind_of(from) == kind_of(to) || kind_of(from) == k_code_record ||
         (size_of(from) == 1 && is_integer(from) && is_integer(to));
}

const void* convert_argument(const void* value, TypeCode given, TypeCode wanted,
                             std::uint64_t& storage) {
  if (given == wanted) return value;
  if (kind_of(wanted) == k_code_pointer) {
    if (kind_of(given) == k_code_null) return store<void*>(nullptr, storage);
    const bool fits = kind_of(given) == k_code_pointer && is_compatible_pointer(given, wanted);
    return fits ? value : nullptr;
  }
  if (!is_matter_of_range(given, wanted)) return nullptr;
  if (!is_integer(given)) {
    const double number =
        size_of(given) == sizeof(float) ? load<float>(value) : load<double>(value);
    return store_floating(number, wanted, storage);
  }
  const __int128 number = read_integer(value, given);
  if (!is_integer(wanted)) return store_floating(number, wanted, storage);
  return fits(number, wanted) ? store(static_cast<std::uint64_t>(number), storage) : nullptr;
}

bool is_matter_of_range(TypeCode given, TypeCode wanted) {
  if (kind_of(wanted) != k_code_floating) return is_integer(given) && is_integer(wanted);
  return is_integer(given) || kind_of(given) == k_code_floating;
}

}  // namespace hipjit

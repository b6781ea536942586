// Turns the C interface's arguments into the library's, and its exceptions into statuses.
// `name` is always the parameter's, for errors.
#pragma once

#include <hipjit/hipjit.h>

#include "algorithms/plans/ranges.hpp"
#include "support/error.hpp"

namespace hipjit::c {

/// Call only while handling an exception. Remembers its message.
hipjit_status status_of_exception() noexcept;

template <class Action>
hipjit_status guarded(const Action& action) noexcept {
  try {
    action();
    return HIPJIT_SUCCESS;
  } catch (...) {
    return status_of_exception();
  }
}

template <class T>
T* required(T* pointer, std::string_view name) {
  if (!pointer) fail(ErrorKind::invalid_argument, "`{}` is null", name);
  return pointer;
}

inline const Type& type_from(hipjit_type type, std::string_view name) {
  return *reinterpret_cast<const Type*>(required(type, name));
}
inline hipjit_type handle_of(const Type& type) { return reinterpret_cast<hipjit_type>(&type); }

/// The default device, if `id` is null.
Device device_named(const char* id);
Policy policy_from(const hipjit_execution* execution);

/// The operator, or if it is null the built-in one.
Operand op_from(hipjit_op op, Builtin fallback);

Operand iterator_from(const hipjit_array* array, std::string_view name);
/// The same, for an array that must have exactly `count` items.
Operand iterator_from(const hipjit_array* array, std::string_view name, std::int64_t count);
/// The same, for numbers that can hold every position below `limit`.
Operand positions_from(const hipjit_array* array, std::string_view name, std::int64_t count,
                       std::int64_t limit);

/// The input's rows, or its segments if there are offsets.
Segments segments_from(const hipjit_array* input, const hipjit_array* offsets);

}  // namespace hipjit::c

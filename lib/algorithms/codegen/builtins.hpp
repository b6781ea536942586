// What the host knows about each built-in operator, without compiling it.
#pragma once

#include <hipjit/detail/operand.hpp>

#include <optional>

#include "algorithms/codegen/types.hpp"

namespace hipjit {

using detail::Builtin;

/// Those that the user may have overloaded for an enum, with their symbols.
#define HIPJIT_ROW(name, symbol, is_arithmetic) {Builtin::name, #symbol},
inline constexpr std::pair<Builtin, std::string_view> k_enum_operators[] = {
    HIPJIT_ENUM_OPERATORS(HIPJIT_ROW)};
#undef HIPJIT_ROW

/// The functor's name within namespace hipjit: "plus", "placeholders::assign".
std::string_view name_of(Builtin op);
std::optional<Builtin> find_builtin(std::string_view name);

/// The operator of a node whose role is Role::builtin.
inline Builtin builtin_of(const detail::Node& node) { return static_cast<Builtin>(node.number); }

/// Refuses, by the type's name, a built-in operator that needs an order or arithmetic it lacks.
void check_operator(const detail::Operand& op, const Type& type);

/// Whether a built-in operator gives the same result for any order of its operands.
bool is_commutative(const detail::Operand& op, const Type& type);

}  // namespace hipjit

#include "algorithms/codegen/builtins.hpp"

#include <algorithm>

#include "support/error.hpp"

namespace hipjit {
namespace {

using detail::Operand;
using detail::Role;

/// What an operator needs of its operands' type.
struct Requirement {
  const char* name;
  bool (*is_met)(const Type&);
};

constexpr Requirement k_nothing{"", [](const Type&) { return true; }};
constexpr Requirement k_sum{"sum", has_arithmetic};
constexpr Requirement k_arithmetic{"arithmetic", has_arithmetic};
constexpr Requirement k_order{"order", has_order};
constexpr Requirement k_equality{"equality", [](const Type& type) {
                                   return type.kind != TypeKind::structure &&
                                          type.kind != TypeKind::opaque;
                                 }};
constexpr Requirement k_integers{"integer arithmetic", [](const Type& type) {
                                   return is_integer(type) || type.kind == TypeKind::enumeration;
                                 }};

enum class Operands : bool { ordered, commute };

struct Row {
  Builtin op;
  std::string_view name;
  Requirement needs;
  Operands operands = Operands::ordered;
};

constexpr Row k_rows[] = {
    {Builtin::plus, "plus", k_sum, Operands::commute},
    {Builtin::minus, "minus", k_arithmetic},
    {Builtin::multiplies, "multiplies", k_arithmetic, Operands::commute},
    {Builtin::divides, "divides", k_arithmetic},
    {Builtin::modulus, "modulus", k_integers},
    {Builtin::minimum, "minimum", k_order, Operands::commute},
    {Builtin::maximum, "maximum", k_order, Operands::commute},
    {Builtin::bit_and, "bit_and", k_integers, Operands::commute},
    {Builtin::bit_or, "bit_or", k_integers, Operands::commute},
    {Builtin::bit_xor, "bit_xor", k_integers, Operands::commute},
    {Builtin::logical_and, "logical_and", k_arithmetic, Operands::commute},
    {Builtin::logical_or, "logical_or", k_arithmetic, Operands::commute},
    {Builtin::equal_to, "equal_to", k_equality},
    {Builtin::not_equal_to, "not_equal_to", k_equality},
    {Builtin::less, "less", k_order},
    {Builtin::greater, "greater", k_order},
    {Builtin::less_equal, "less_equal", k_order},
    {Builtin::greater_equal, "greater_equal", k_order},
    {Builtin::identity, "identity", k_nothing},
    {Builtin::negate, "negate", k_arithmetic},
    {Builtin::square, "square", k_arithmetic},
    {Builtin::bit_not, "bit_not", k_integers},
    {Builtin::logical_not, "logical_not", k_arithmetic},
    {Builtin::shift_left, "placeholders::shift_left", k_integers},
    {Builtin::shift_right, "placeholders::shift_right", k_integers},
    {Builtin::assign, "placeholders::assign", k_nothing},
};
static_assert(std::size(k_rows) == static_cast<std::size_t>(Builtin::assign) + 1 &&
                  std::ranges::adjacent_find(k_rows, std::greater_equal<>(), &Row::op) ==
                      std::end(k_rows),
              "one row for each operator, in the enum's order");

const Row& row_of(Builtin op) { return k_rows[static_cast<std::size_t>(op)]; }

/// Sorts would never call the operator that the device lacks, and so not fail to compile.
void check_not_hidden(const Row& row, const Type& type) {
  const detail::OperatorSet needed =
      row.needs.is_met == has_order ? detail::k_order_operators : 1U << static_cast<int>(row.op);
  if ((type.hidden_operators & needed) != 0) {
    fail(ErrorKind::invalid_argument,
         "the device does not have the operators of {}, which `{}` needs: declare it and them "
         "inside HIPJIT_SHARED(...)",
         type.name, row.name);
  }
  if (type.kind == TypeKind::array) check_not_hidden(row, *type.element);
  if (type.kind != TypeKind::tuple) return;
  for (const Field& part : type.fields) check_not_hidden(row, *part.type);
}

}  // namespace

std::string_view name_of(Builtin op) { return row_of(op).name; }

std::optional<Builtin> find_builtin(std::string_view name) {
  const Row* const row = std::ranges::find(k_rows, name, &Row::name);
  return row == std::end(k_rows) ? std::nullopt : std::optional(row->op);
}

void check_operator(const Operand& op, const Type& operand_type) {
  if (op.empty() || op.root().role != Role::builtin) return;
  const Type& type = op.root().type ? *op.root().type : operand_type;
  const Row& row = row_of(builtin_of(op.root()));
  check_not_hidden(row, type);
  if (!has_own_source(type) && !row.needs.is_met(type)) {
    fail(ErrorKind::invalid_argument,
         "{} has no {}, which `{}` needs: give an operator of your own", type.name, row.needs.name,
         row.name);
  }
}

bool is_commutative(const Operand& op, const Type& type) {
  return op.root().role == Role::builtin && has_arithmetic(type) && !is_shared(type) &&
         row_of(builtin_of(op.root())).operands == Operands::commute;
}

}  // namespace hipjit

#include "algorithms/reducer.hpp"

#include <algorithm>

namespace hipjit {

const Type& accumulator_for(const Operand& op, const Type& type) {
  const Type& part = type.kind == TypeKind::complex ? *type.element : type;
  if (part.kind != TypeKind::floating || part.size >= 4) return type;
  if (!op.is(Role::builtin, "plus") && !op.is(Role::builtin, "multiplies")) return type;
  return &part == &type ? type_of<float>() : type_of<complex<float>>();
}

Operand operator_for(const Operand& op, const Type& accumulator) {
  const Node& root = op.root();
  const bool is_implied =
      root.role == Role::builtin && root.type && &accumulator_for(op, *root.type) == &accumulator;
  return is_implied ? builtin(root.text) : op;
}

Reducer fold(const Type& type, const Operand& op, const Operand& init) {
  check_operator(op, type);
  const Type& accumulator = accumulator_for(op, type);
  Operand operand = Operand::leaf({"fold", &accumulator, Role::apply, 0, 0});
  operand.add(operator_for(op, accumulator)).add(or_none(init));
  return {operand, &accumulator, is_commutative(op, type)};
}

int host_lanes(const Reducer& reducer) {
  // The compiler may reorder integer operations, and so vectorises a plain loop of them.
  if (is_integer(*reducer.type)) return 1;
  return reducer.type->size <= 16
             ? static_cast<int>(std::min<std::size_t>(128 / reducer.type->size, 64))
             : 1;
}

}  // namespace hipjit

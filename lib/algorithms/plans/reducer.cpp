#include "algorithms/plans/reducer.hpp"

#include <algorithm>

namespace hipjit {

// NOLINTBEGIN(bugprone-return-const-ref-from-parameter): types live forever.
const Type& yielded_type(const Call& call, const Operand& iterator) {
  const Type& guess = item_type(iterator);
  const auto is_untyped = [](const Node& node) {
    return node.role == Role::expression && !node.type;
  };
  if (std::ranges::none_of(iterator.nodes(), is_untyped)) return guess;
  const Type& found = call.result_type(applied(adaptor::first_item, nullptr, iterator), {});
  return found.kind == TypeKind::opaque ? guess : found;
}

const Type& implied_by(const Call& call, const Operand& input, const Type& type) {
  if (&type != input.item() || type.kind == TypeKind::complex) return type;
  const Type& found = yielded_type(call, input);
  const bool holds_it = type.kind == TypeKind::floating
                            ? found.kind != TypeKind::complex
                            : is_integer(type) && is_integer(found) && found.size <= type.size;
  return holds_it ? type : found;
}

const Type& accumulator_for(const Operand& op, const Type& type) {
  const Type& part = type.kind == TypeKind::complex ? *type.element : type;
  if (part.kind != TypeKind::floating || part.size >= 4) return type;
  if (!op.is(Builtin::plus) && !op.is(Builtin::multiplies)) return type;
  return &part == &type ? type_of<float>() : type_of<complex<float>>();
}

// NOLINTEND(bugprone-return-const-ref-from-parameter)

Operand operator_for(const Operand& op, const Type& accumulator) {
  const Node& root = op.root();
  const bool is_implied =
      root.role == Role::builtin && root.type && &accumulator_for(op, *root.type) == &accumulator;
  return is_implied ? builtin(builtin_of(root)) : op;
}

Reducer fold(const Type& type, const Operand& op, const Operand& init) {
  check_operator(op, type);
  const Type& accumulator = accumulator_for(op, type);
  return {applied_as(adaptor::fold, accumulator, operator_for(op, accumulator), or_none(init)),
          &accumulator, is_commutative(op, type)};
}

int cpu_lanes(const Reducer& reducer) {
  // The compiler may reorder integer operations, and so vectorises a plain loop of them.
  if (!reducer.is_commutative || is_integer(*reducer.type)) return 1;
  return reducer.type->size <= 16
             ? static_cast<int>(std::min<std::size_t>(128 / reducer.type->size, 64))
             : 1;
}

}  // namespace hipjit

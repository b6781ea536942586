#include "algorithms/c/tensors/order.hpp"

#include <hipjit/operators.hpp>

namespace hipjit::c {

void add_keys(Operand& by, const std::string& value, const Type& type, bool is_descending) {
  std::vector<std::string> keys{value};
  if (type.kind == TypeKind::complex) {
    // NumPy's order: by real and then imaginary part, but those with a NaN last, and among these
    // the ones with a real NaN.
    keys = {format("static_cast<unsigned char>(2 * ({0}.real() != {0}.real()) + "
                   "({0}.imag() != {0}.imag()))",
                   value),
            value + ".real()", value + ".imag()"};
  } else {
    check_operator(builtin(Builtin::less), type);
  }
  for (const std::string& key : keys)
    by.add((is_descending ? descending(key) : ascending(key)).operand());
}

Operand order_from(hipjit_op op, Builtin fallback, const Type& type) {
  Operand order = op_from(op, fallback);
  if (type.kind != TypeKind::complex || !(order.is(Builtin::less) || order.is(Builtin::greater)))
    return order;
  Operand by = Operand::apply(adaptor::by);
  add_keys(by, "a", type, order.is(Builtin::greater));
  return by;
}

}  // namespace hipjit::c

#include <algorithm>

#include "algorithms/c/glue.hpp"
#include "algorithms/codegen/user_text.hpp"

using namespace hipjit;
using namespace hipjit::c;

struct hipjit_op_t {
  Operand root;
  std::vector<Operand> children;
  Operand whole = root;
};

namespace {

template <class Make>
hipjit_status make_op(hipjit_op* op, const Make& make) {
  return guarded([&] {
    hipjit_op& result = *required(op, "op");
    result = new hipjit_op_t{make()};
  });
}

/// Replaces the child that has the same role and text, if there is one.
void set_child(hipjit_op op, Role role, const char* name, const Type* type,
               const Operand& value = {}) {
  if (required(op, "op")->root.root().role != Role::expression)
    fail(ErrorKind::invalid_argument, "only a text operator takes values, types and code");
  if (role != Role::helper) check_identifier(name, "a value or type");
  Operand child = Operand::code(role, name, type);
  if (!value.empty()) child.add(value);
  const auto old = std::ranges::find_if(op->children, [&](const Operand& other) {
    return other.root().role == role && other.root().text == child.root().text;
  });
  (old == op->children.end() ? op->children.emplace_back() : *old) = child;
  op->whole = op->root;
  for (const Operand& part : op->children) op->whole.add(part);
}

}  // namespace

Operand hipjit::c::op_from(hipjit_op op, Builtin fallback) {
  return op ? op->whole : builtin(fallback);
}

hipjit_status hipjit_op_builtin(const char* name, hipjit_op* op) {
  return make_op(op, [&] {
    const auto found = find_builtin(required(name, "name"));
    if (!found || *found >= Builtin::shift_left)  // The placeholders' own.
      fail(ErrorKind::invalid_argument, "there is no built-in operator '{}'", name);
    return builtin(*found);
  });
}

hipjit_status hipjit_op_text(const char* text, hipjit_type result, hipjit_op* op) {
  return make_op(op, [&] {
    return Operand::code(Role::expression, required(text, "text"),
                         result ? &type_from(result, "result") : nullptr);
  });
}

hipjit_status hipjit_op_keys(const hipjit_key* keys, size_t count, hipjit_op* op) {
  return make_op(op, [&] {
    constexpr std::size_t k_most_keys = 256;
    if (count == 0 || count > k_most_keys)
      fail(ErrorKind::invalid_argument, "a comparator needs 1 to {} keys, not {}", k_most_keys,
           count);
    Operand all = Operand::apply(adaptor::by);
    for (const hipjit_key& key : std::span(required(keys, "keys"), count)) {
      const char* const text = required(key.text, "keys.text");
      all.add((key.descending != 0 ? descending(text) : ascending(text)).operand());
    }
    return all;
  });
}

hipjit_status hipjit_op_reversed(hipjit_op less, hipjit_op* op) {
  return make_op(op, [&] {
    const Operand& forwards = required(less, "less")->whole;
    // These two have an order for NaNs, which swapping their operands would lose.
    if (forwards.is(Builtin::less)) return builtin(Builtin::greater);
    if (forwards.is(Builtin::greater)) return builtin(Builtin::less);
    return applied(adaptor::swapped, nullptr, forwards);
  });
}

hipjit_status hipjit_op_set_value(hipjit_op op, const char* name, hipjit_type type,
                                  const void* value) {
  return guarded([&] {
    set_child(op, Role::state, required(name, "name"), nullptr,
              Operand::value(type_from(type, "type"), required(value, "value")));
  });
}

hipjit_status hipjit_op_set_pointer(hipjit_op op, const char* name, hipjit_type pointee,
                                    const void* device_pointer) {
  return guarded([&] {
    set_child(op, Role::state, required(name, "name"), nullptr,
              Operand::address(type_from(pointee, "pointee"), device_pointer, false));
  });
}

hipjit_status hipjit_op_set_type(hipjit_op op, const char* name, hipjit_type type) {
  return guarded(
      [&] { set_child(op, Role::alias, required(name, "name"), &type_from(type, "type")); });
}

hipjit_status hipjit_op_add_code(hipjit_op op, const char* code) {
  return guarded([&] { set_child(op, Role::helper, required(code, "code"), nullptr); });
}

void hipjit_op_destroy(hipjit_op op) { delete op; }

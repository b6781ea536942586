#include "algorithms/codegen/operand_json.hpp"

#include <nlohmann/json.hpp>

#include "algorithms/codegen/adaptors.hpp"
#include "algorithms/codegen/builtins.hpp"
#include "support/error.hpp"

namespace hipjit {
namespace {

using nlohmann::json;

/// Deeper than any compiler would instantiate, and shallow enough for the stack.
constexpr int k_deepest_operand = 256;

struct StoredRole {
  Role role;
  std::string_view name;
  bool needs_text;
  bool needs_type;
};

constexpr StoredRole k_roles[] = {
    {Role::value, "value", false, true},
    {Role::address, "address", false, true},
    {Role::apply, "apply", true, false},
    {Role::builtin, "builtin", true, false},
    {Role::expression, "expression", true, false},
    {Role::lambda, "lambda", true, false},
    {Role::state, "state", true, false},
    {Role::helper, "helper", true, false},
    {Role::alias, "alias", true, true},
    {Role::parameter, "parameter", false, false},
    {Role::context, "context", false, true},
    {Role::include, "include", true, false},
    {Role::constant, "constant", false, false},
};
static_assert(std::size(k_roles) == static_cast<std::size_t>(Role::constant) + 1,
              "each role needs a name to be stored by");

[[noreturn]] void fail_unknown(std::string_view what, std::string_view name) {
  fail(ErrorKind::invalid_argument, "this hipjit has no {} '{}'", what, name);
}

void require(bool holds) {
  if (!holds) fail(ErrorKind::invalid_argument, "a stored operand or type is malformed");
}

json optional_type(const Type* type) { return type ? to_json(*type) : json(); }

const Type* optional_type(const json& stored) {
  return stored.is_null() ? nullptr : &type_from_json(stored);
}

const Type& made_from(const TypeRecipe& recipe) {
  const auto& [maker, texts, numbers, parts] = recipe;
  if (maker == "named") return detail::named_type(texts.at(0));
  if (maker == "complex") return detail::complex_type(*parts.at(0));
  if (maker == "pointer") return detail::pointer_type(*parts.at(0), numbers.at(0) != 0);
  if (maker == "array") return detail::array_type(*parts.at(0), numbers.at(0), numbers.at(1) != 0);
  if (maker == "pair") return detail::pair_type(*parts.at(0), *parts.at(1));
  if (maker == "tuple") return tuple_type(parts);
  if (maker == "opaque") return detail::opaque_type(numbers.at(0), numbers.at(1));
  if (maker == "library")
    return detail::portable_type(texts.at(0), texts.at(1), numbers.at(0), numbers.at(1));
  if (maker == "source") return source_type(texts.at(0), numbers.at(0), numbers.at(1), texts.at(1));
  if (maker == "shared" || maker == "context") return shared_type_from(recipe);
  if (maker == "enum") {
    std::vector<detail::Enumerator> values(texts.size() - std::min<std::size_t>(texts.size(), 1));
    for (std::size_t i = 0; i < values.size(); ++i)
      values[i] = {texts.at(i + 1), static_cast<long long>(numbers.at(i))};
    return enum_type(texts.at(0), *parts.at(0), values, numbers.at(values.size()));
  }
  if (maker != "struct") fail_unknown("kind of type", maker);
  std::vector<detail::FieldDescription> fields(parts.size());
  for (std::size_t i = 0; i < fields.size(); ++i)
    fields[i] = {texts.at(i + 1), parts[i], numbers.at(i + 3)};
  return struct_type(texts.at(0), numbers.at(0), numbers.at(1), fields,
                     static_cast<detail::Listing>(numbers.at(2)),
                     static_cast<detail::Construction>(numbers.at(fields.size() + 3)));
}

Node node_from(const json& stored) {
  const auto name = stored.at(0).get<std::string>();
  const StoredRole* const role = std::ranges::find(k_roles, name, &StoredRole::name);
  if (role == std::end(k_roles)) fail_unknown("kind of operand", name);
  Node node{nullptr, optional_type(stored.at(2)), role->role, 0, stored.at(4)};
  require((node.type || !role->needs_type) && (stored.at(1).is_string() || !role->needs_text));
  if (stored.at(1).is_null()) return node;
  const auto text = stored.at(1).get<std::string>();
  if (node.role == Role::builtin) {
    const auto op = find_builtin(text);
    if (!op) fail_unknown("operator", text);
    node.number = static_cast<int>(*op);
  } else if (node.role == Role::apply) {
    const Adaptor* const found = find_adaptor(text);
    if (!found) fail_unknown("iterator or adaptor", text);
    node.text = found->name;
  } else {
    node.text = detail::intern(text);
  }
  return node;
}

class TreeReader {
 public:
  TreeReader(const json& stored, const std::function<detail::Place(const Type&)>& locate)
      : m_nodes(stored.at("nodes")), m_arrays(stored.at("arrays")), m_locate(locate) {}

  Operand read(int depth = 0) {
    const json& stored = m_nodes.at(m_next_node++);
    const Node node = node_from(stored);
    const auto children = stored.at(3).get<std::uint16_t>();
    require(depth < k_deepest_operand && (node.role != Role::state || children == 1));
    if (node.role == Role::value) {
      require(node.type->size > 0);
      return zero_of(*node.type);
    }
    if (node.role == Role::address)
      return Operand::address(*node.type, next_array(*node.type).address, node.number != 0);
    Operand result = Operand::leaf(node);
    if (result.is(adaptor::pointer)) {
      const Type& type = type_from_json(m_nodes.at(m_next_node++).at(2));
      require(type.size > 0);
      const detail::Place array = next_array(type);
      return Operand::pointer(type, array.address, nullptr, array.extent)
          .redirect(static_cast<int>(array.direction));
    }
    for (int i = 0; i < children; ++i) result.add(read(depth + 1));
    return result;
  }

 private:
  detail::Place next_array(const Type& type) {
    detail::Place array = m_locate(type);
    array.direction = std::clamp(m_arrays.at(m_next_array++).get<int>(), -1, 1);
    return array;
  }

  const json& m_nodes;
  const json& m_arrays;
  const std::function<detail::Place(const Type&)>& m_locate;
  std::size_t m_next_node = 0;
  std::size_t m_next_array = 0;
};

}  // namespace

json to_json(const Type& type) {
  json parts = json::array();
  for (const Type* part : type.recipe.parts) parts.push_back(to_json(*part));
  return json::array({type.recipe.maker, type.recipe.texts, type.recipe.numbers, parts});
}

json to_json(const Operand& operand) {
  json nodes = json::array();
  for (const Node& node : operand.nodes()) {
    const bool is_builtin = node.role == Role::builtin;
    const json text = is_builtin  ? json(name_of(builtin_of(node)))
                      : node.text ? json(node.text)
                                  : json();
    nodes.push_back(
        json::array({std::ranges::find(k_roles, node.role, &StoredRole::role)->name, text,
                     optional_type(node.type), node.children, is_builtin ? 0 : node.number}));
  }
  json directions = json::array();
  for (const detail::Place& array : operand.places()) directions.push_back(array.direction);
  return {{"nodes", nodes}, {"item", optional_type(operand.item())}, {"arrays", directions}};
}

const Type& type_from_json(const json& stored) {
  TypeRecipe recipe{stored.at(0), stored.at(1), stored.at(2)};
  for (const json& part : stored.at(3)) recipe.parts.push_back(&type_from_json(part));
  try {
    return made_from(recipe);
  } catch (const std::out_of_range&) {
    fail(ErrorKind::invalid_argument, "a stored {} type is malformed", recipe.maker);
  }
}

Operand operand_from_json(const json& stored,
                          const std::function<detail::Place(const Type&)>& locate) {
  return TreeReader(stored, locate).read().set_item(optional_type(stored.at("item")));
}

}  // namespace hipjit

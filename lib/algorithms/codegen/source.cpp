#include "algorithms/codegen/source.hpp"

#include <algorithm>
#include <set>

#include "algorithms/codegen/user_text.hpp"
#include "support/error.hpp"

namespace hipjit {
namespace {

std::vector<const Node*> children_of(const Node* node) {
  std::vector<const Node*> children;
  for (const Node* child = node + 1; children.size() < node->children; child = skip(child))
    children.push_back(child);
  return children;
}

/// Writes the declarations that a kernel needs, and the call of its function.
class Generator {
 public:
  Generator(const KernelSpec& kernel, std::string_view target)
      : m_root(kernel.tree().nodes().begin()), m_platform(Target(target).platform()) {
    for (const Node& node : kernel.tree().nodes()) {
      if (node.role == Role::include) include(node.text);
      if (node.role == Role::apply && &node != m_root) include(find_adaptor(node.text)->header);
      if (node.type) declare(*node.type);
    }
    m_config = format("  static constexpr int threads = {};\n", kernel.threads());
    m_bounds = std::to_string(kernel.threads());
    m_call = m_root->type
                 ? execution()
                 : format("::hipjit::kernels::{}<Config>({})", m_root->text, expressions(m_root));
    if (!m_root->type) m_config = format("struct Config {{\n{}}};\n", m_config);
  }

  /// The first line is the same in every source, so one precompiled header serves them all.
  std::string preamble() const {
    return format(
        "#include <hipjit/kernels/operands/user_scope.hpp>\nHIPJIT_REQUIRE_RETURNS\n{}"
        "namespace hipjit_user {{\n{}}}\n{}struct Arguments {{\n{}}};\n",
        m_includes, m_declarations, m_config, m_arguments);
  }
  const std::string& bounds() const { return m_bounds; }
  const std::string& call() const { return m_call; }

 private:
  /// Fills in the kernel's struct, and executes it for its config.
  std::string execution() {
    Strings constants;
    Strings operand_types;
    Strings fields;
    for (const Node* child : children_of(m_root)) {
      if (child->role == Role::include) continue;
      if (child->role != Role::constant) {
        fields.push_back(expression(child));
        if (child->role != Role::value) operand_types.push_back("decltype(" + fields.back() + ")");
      } else if (child->text) {
        configure(*child);
      } else {
        constants.push_back(child->type ? format("{}({})", child->type->spelling, child->number)
                                        : std::to_string(child->number));
      }
    }
    m_config = format("HIPJIT_CONFIG {} hipjit_config{{{}}};\n", m_root->type->spelling,
                      join(constants, ", "));
    return format("::{}{}{{{}}}.execute<hipjit_config>()", m_root->text,
                  operand_types.empty() ? "" : "<" + join(operand_types, ", ") + ">",
                  join(fields, ", "));
  }

  void include(std::string_view header) {
    const std::string line = format("#include <hipjit/{}>\n", header);
    if (!contains(m_includes, line)) m_includes += line;
  }

  void declare(const Type& type) {
    if (std::ranges::count(m_types, &type) > 0) return;
    if (!type.defect.empty()) throw Error(ErrorKind::compilation, type.defect);
    if (type.element) declare(*type.element);
    for (const Field& field : type.fields) declare(*field.type);
    if (!type.header.empty()) include(type.header);
    m_declarations += type.declaration;
    m_types.push_back(&type);
  }

  /// Of the node's children, separated by commas.
  std::string expressions(const Node* node) {
    Strings parts;
    for (const Node* child : children_of(node)) {
      if (std::string part = expression(child); !part.empty()) parts.push_back(std::move(part));
    }
    return join(parts, ", ");
  }

  std::string expression(const Node* node) {
    const std::string of_type = node->type ? format("< {}>", node->type->spelling) : "";
    switch (node->role) {
      case Role::value:
      case Role::address:
        return argument(*node);
      case Role::apply:
        return format("::hipjit::kernels::make_{}{}({})", node->text,
                      node->number != 0 ? format("<{}>", node->number) : of_type,
                      expressions(node));
      case Role::builtin:
        return format("::hipjit::{}{}{{}}", name_of(builtin_of(*node)),
                      node->type ? of_type : "<>");
      case Role::expression:
      case Role::lambda:
        return user_operator(node);
      case Role::constant:
        configure(*node);
        return "";
      default:
        return "";
    }
  }

  void configure(const Node& node) {
    m_config += node.type ? format("  using {} = {};\n", node.text, node.type->spelling)
                          : format("  static constexpr int {} = {};\n", node.text, node.number);
    // On AMD the second bound counts waves, not blocks, and meeting it would spill.
    if (node.text == std::string_view("resident_blocks") && node.number > 0 &&
        m_platform == Platform::nvidia)
      m_bounds += format(", {}", node.number);
  }

  static std::string spelling_of(const Node& argument) {
    if (argument.role == Role::value) return argument.type->spelling;
    return argument.type->spelling + (argument.number != 0 ? " const*" : "*");
  }

  /// Each argument starts on a word, as it does in the tree.
  std::string argument(const Node& node) {
    const std::string name = format("a{}", m_argument_count++);
    if (node.role == Role::value && node.type->alignment > 8) {
      m_arguments += format("  unsigned long {}[{}];\n", name, word_count(node));
      return format("::hipjit::kernels::from_words< {}>(arguments.{})", node.type->spelling, name);
    }
    m_arguments += format("  alignas(8) {} {};\n", spelling_of(node), name);
    return "arguments." + name;
  }

  /// The user's text, in a file of its own as far as diagnostics can tell.
  std::string user_text(const Node* node) const {
    const std::string_view code = without_byte_order_mark(node->text);
    check_self_contained(code);
    return format("\n#line 1 \"operator_{}\"\n{}\n#line 1 \"generated\"\n", node - m_root, code);
  }

  /// Where two types claim a name, the earlier has it.
  std::string alias_declarations(std::vector<Alias> aliases) const {
    for (const Type* type : m_types) {
      if (type->user_name.empty()) continue;
      aliases.push_back({type->user_name, type});
      aliases.push_back({type->user_name.substr(type->user_name.rfind(':') + 1), type});
    }
    std::set<Strings> taken;
    std::string code;
    for (const Alias& alias : aliases) {
      Strings path = split(alias.name, ": ");
      if (path.empty() || !std::ranges::all_of(path, is_identifier) || !taken.insert(path).second)
        continue;
      const std::string line = format("using {} = {};", path.back(), alias.type->spelling);
      path.pop_back();
      // The scope of a nested type may be a struct that has that name already.
      if (path.empty()) {
        code += line + "\n";
      } else if (std::ranges::none_of(aliases,
                                      [&](const Alias& other) { return other.name == path[0]; })) {
        code += format("namespace {} {{ {} }}\n", join(path, "::"), line);
      }
    }
    return code;
  }

  std::string call_operator(const Node* node) const {
    if (node->role == Role::lambda) {
      return format(
          "template <class... HipjitOperands>\n__device__ auto operator()(HipjitOperands&&... "
          "hipjit_operands) const {{\n"
          "return [&]{}(hipjit_operands...);\n}}\n",
          user_text(node));
    }
    return format(
        "HIPJIT_USER_OPERATOR({}) {{\n{}{};\n}}\n", node->type ? node->type->spelling : "auto",
        is_statements(without_byte_order_mark(node->text)) ? "" : "return", user_text(node));
  }

  std::string user_operator(const Node* node) {
    std::vector<Alias> aliases;
    std::vector<const Type*> parameters;
    const Type* result = nullptr;
    std::string helpers;
    std::string members;
    Strings values;
    for (const Node* child : children_of(node)) {
      if (child->role == Role::helper)
        helpers += format("HIPJIT_USER_CODE_BEGIN{};HIPJIT_USER_CODE_END\n", user_text(child));
      if (child->role == Role::parameter && child->number < 0) result = child->type;
      if (child->role == Role::parameter && child->number >= 0) parameters.push_back(child->type);
      if (child->role == Role::alias) {
        check_identifier(child->text, "a type");
        aliases.push_back({child->text, child->type});
      }
      if (child->role == Role::state) {
        check_state_name(*node, child->text, members);
        members += format("{} {};\n", spelling_of(child[1]), child->text);
        values.push_back(argument(child[1]));
      }
    }
    if (node->role == Role::lambda) {
      for (Alias& alias : aliases_in_signature(node->text, parameters, result))
        aliases.push_back(std::move(alias));
    }
    const std::string scope = format("scope_{}", node - m_root);
    m_declarations +=
        format("namespace {} {{\n{}{}struct HipjitOperator {{\n{}{}}};\n}}\n", scope,
               alias_declarations(std::move(aliases)), helpers, members, call_operator(node));
    return format("::hipjit_user::{}::HipjitOperator{{{}}}", scope, join(values, ", "));
  }

  static void check_state_name(const Node& op, std::string_view name, std::string_view members) {
    check_identifier(name, "an operator's value");
    if (op.role == Role::expression && name.size() == 1 && contains("abcd", name)) {
      fail(ErrorKind::invalid_argument, "'{}' is the name of an operand; give the value another",
           name);
    }
    if (contains(members, format(" {};\n", name)))
      fail(ErrorKind::invalid_argument, "the operator is given two values named '{}'", name);
  }

  const Node* m_root;
  Platform m_platform;
  std::vector<const Type*> m_types;
  int m_argument_count = 0;
  std::string m_includes;
  std::string m_declarations;
  std::string m_config;
  std::string m_arguments;
  std::string m_bounds;
  std::string m_call;
};

Request request_for(std::string source, std::string name_expression, const std::string& target) {
  Request request{.source = std::move(source),
                  .name = "generated",
                  .options = {"-std=c++17"},
                  .name_expressions = {std::move(name_expression)},
                  .target = target};
  if (!request.target.is_nvidia()) return request;
  request.options.emplace_back("-device-int128");
  // Only where needed, since it also turns every constexpr variable into a global of the module.
  if (contains(request.source, "HIPJIT_USER_CODE_BEGIN"))
    request.options.emplace_back("-default-device");
  return request;
}

}  // namespace

Request kernel_request(const KernelSpec& kernel, const std::string& target) {
  const Generator generator(kernel, target);
  const std::string name =
      "hipjit_" +
      replace_all(replace_all(kernel.tree().root().text, "hipjit::kernels::", ""), "::", "_");
  const bool is_indirect = kernel.argument_bytes() > k_most_argument_bytes;
  // On the CPU, bounds would only cost the compiler a second pass.
  const std::string bounds =
      Target(target).is_cpu() ? "" : format("__launch_bounds__({}) ", generator.bounds());
  return request_for(
      format("{}__global__ void {}{}(const Arguments{}) {{\n{}  {};\n}}\n", generator.preamble(),
             bounds, name, is_indirect ? "* stored" : " arguments",
             is_indirect ? "  const Arguments& arguments = *stored;\n" : "", generator.call()),
      name, target);
}

Request probe_request(const KernelSpec& kernel, const std::string& target) {
  const Generator generator(kernel, target);
  return request_for(
      format("{}__device__ auto ask(const Arguments& arguments) -> decltype({});\n"
             "constexpr long answer = decltype(ask(::hipjit::meta::declval<Arguments>()))::value;\n"
             "template <long> __global__ void hipjit_probe() {{}}\n",
             generator.preamble(), generator.call()),
      "hipjit_probe<answer>", target);
}

}  // namespace hipjit

#include "algorithms/recorded/migration/old_kernel.hpp"

#include <charconv>

#include "algorithms/codegen/builtins.hpp"
#include "support/digest.hpp"
#include "support/error.hpp"

namespace hipjit::migration {
namespace {

constexpr int k_deepest = 256;
/// The hexadecimal digits that name a type's scope. An operator's has a short number.
constexpr std::size_t k_digest_digits = 16;

/// Longer spellings come before those that they start with.
constexpr std::pair<std::string_view, std::string_view> k_scalars[] = {
    {"void", "void"},
    {"bool", "bool"},
    {"signed char", "int8"},
    {"unsigned char", "uint8"},
    {"short", "int16"},
    {"unsigned short", "uint16"},
    {"int", "int32"},
    {"long", "int64"},
    {"unsigned long", "uint64"},
    {"unsigned", "uint32"},
    {"float", "float32"},
    {"double", "float64"},
    {"::hipjit::int128", "int128"},
    {"::hipjit::uint128", "uint128"},
    {"::hipjit::float8_e4m3", "float8_e4m3"},
    {"::hipjit::float8_e5m2", "float8_e5m2"},
    {"::hipjit::half", "float16"},
    {"::hipjit::bfloat16", "bfloat16"},
};

[[noreturn]] void fail_unexpected(std::string_view what) {
  fail(ErrorKind::invalid_argument, "its source is not as hipjit 0.1 generated it, at '{}'",
       what.substr(0, 40));
}

/// An engine holds one number of its first template argument's type, and a distribution two.
const Type& random_type(const std::string& spelling) {
  const std::string_view number = std::string_view(spelling).substr(0, spelling.find(','));
  const auto is = [&](std::string_view word) {
    return contains(number.substr(number.find('<')), word);
  };
  const std::size_t size = is("long") || is("double") ? 8 : is("short") ? 2 : is("char") ? 1 : 4;
  return detail::portable_type(spelling, "portable/random.hpp",
                               contains(spelling, "_distribution<") ? 2 * size : size, size);
}

Operand text_node(Role role, std::string_view text, const Type* type = nullptr) {
  return Operand::leaf({detail::intern(text), type, role, 0, 0});
}

using Aliases = std::vector<std::pair<std::string, const Type*>>;

/// Without the last ones, which the generator added by itself for each named type.
Aliases users_own(const Aliases& all, const Aliases& named_types) {
  for (Aliases own; own.size() < all.size(); own.push_back(all[own.size()])) {
    Aliases generated = own;
    for (const auto& [name, type] : named_types) {
      for (const std::string& alias : {name, name.substr(name.rfind(':') + 1)}) {
        if (std::ranges::count(generated, alias, &Aliases::value_type::first) == 0 &&
            std::ranges::count(all, alias, &Aliases::value_type::first) > 0)
          generated.emplace_back(alias, type);
      }
    }
    if (generated == all) return own;
  }
  return all;
}

}  // namespace

class OldKernel::Cursor {
 public:
  explicit Cursor(std::string_view text) : m_rest(text) {}

  std::string_view rest() const { return m_rest; }

  bool take(std::string_view text) {
    if (!m_rest.starts_with(text)) return false;
    m_rest.remove_prefix(text.size());
    return true;
  }

  void expect(std::string_view text) {
    if (!take(text)) fail_unexpected(m_rest);
  }

  /// Takes `end` too, but returns only what precedes it.
  std::string_view until(std::string_view end) {
    const std::size_t at = m_rest.find(end);
    if (at == std::string_view::npos) fail_unexpected(m_rest);
    return std::exchange(m_rest, m_rest.substr(at + end.size())).substr(0, at);
  }

  std::string_view word() {
    const std::string_view found = leading_identifier(m_rest);
    m_rest.remove_prefix(found.size());
    return found;
  }

  std::uint64_t number() {
    std::uint64_t value = 0;
    const auto [end, error] = std::from_chars(m_rest.data(), m_rest.data() + m_rest.size(), value);
    if (error != std::errc()) fail_unexpected(m_rest);
    m_rest.remove_prefix(end - m_rest.data());
    return value;
  }

  /// What stands in angle brackets, which may nest.
  std::string_view bracketed() {
    expect("<");
    const std::string_view start = m_rest;
    for (int depth = 1; depth > 0; m_rest.remove_prefix(1)) {
      if (m_rest.empty()) fail_unexpected(start);
      depth += static_cast<int>(m_rest[0] == '<') - static_cast<int>(m_rest[0] == '>');
    }
    return trim(start.substr(0, start.size() - m_rest.size() - 1));
  }

  std::string_view user_text() {
    until("\n#line 1 \"operator_");
    until("\n");
    return until("\n#line 1 \"generated\"\n");
  }

 private:
  std::string_view m_rest;
};

const Expression& Expression::operator[](std::size_t index) const {
  if (index >= children.size()) fail_unexpected(name);
  return children[index];
}

std::set<std::string> qualified_names_in(std::string_view source) {
  std::set<std::string> names;
  for (const std::string& line : split(source, "\n")) {
    const Strings words = split(line, " ");
    if (words.size() > 4 && words[0] == "namespace" && words[3] == "using")
      names.insert(words[1] + "::" + words[4]);
  }
  return names;
}

OldKernel::OldKernel(std::string_view source, const std::set<std::string>& qualified_names,
                     UnsignedEnums enums)
    : m_enums(enums) {
  Cursor text(source);
  text.until("namespace hipjit_user {\n");
  while (text.take("namespace scope_")) {
    const std::string scope(text.until(" {\n"));
    if (scope.size() == k_digest_digits) {
      read_type_scope(scope, text, qualified_names);
    } else {
      read_operator_scope(scope, text);
    }
  }
  text.expect("}\nstruct Config {\n");
  m_config = text.until("};\nstruct Arguments {\n");
  for (const std::string& line : split(text.until("};\n"), "\n")) {
    const std::size_t name = line.rfind(" a");
    if (line.starts_with("  alignas(8) ") && line.ends_with(';') && name > line.find(')') + 1)
      m_arguments[line.substr(name + 2, line.size() - name - 3)] =
          trim(line.substr(0, name).substr(line.find(')') + 1));
  }
  text.until("::hipjit::kernels::");
  m_call.name = text.until("<Config>(");
  m_call.children = read_expressions(text, ")", 0);
}

int OldKernel::constant(std::string_view name) const {
  Cursor text(m_config);
  text.until(format(" {} = ", name));
  return static_cast<int>(text.number());
}

const Type& OldKernel::type_spelled(std::string_view spelling) const {
  Cursor text(spelling);
  const Type& type = read_type(text, 0);
  if (!text.rest().empty()) fail_unexpected(spelling);
  return type;
}

Operand OldKernel::value_of(const Expression& argument) const {
  const Type& type = type_spelled(argument.spelling);
  if (type.kind != TypeKind::pointer) return zero_of(type);
  return Operand::address(*type.element, nullptr, argument.spelling.ends_with(" const*"));
}

const Type& OldKernel::read_type(Cursor& text, int depth) const {
  if (depth > k_deepest) fail_unexpected(text.rest());
  const auto part = [&]() -> const Type& { return read_type(text, depth + 1); };
  const auto two_parts = [&](std::string_view between, std::string_view after, bool is_plain) {
    const Type& element = part();
    text.expect(between);
    const std::size_t count = text.number();
    text.expect(after);
    return &detail::array_type(element, count, is_plain);
  };

  const Type* type = nullptr;
  const auto* const scalar =
      std::ranges::find_if(k_scalars, [&](const auto& known) { return text.take(known.first); });
  if (scalar != std::end(k_scalars)) {
    type = &detail::named_type(scalar->second);
  } else if (text.take("::hipjit_user::scope_")) {
    const auto declared = m_types.find(text.until("::"));
    if (declared == m_types.end()) fail_unexpected(text.rest());
    type = declared->second;
    text.word();
  } else if (text.take("::hipjit::complex< ")) {
    type = &detail::complex_type(part());
    text.expect(">");
  } else if (text.take("::hipjit::meta::Identity< ")) {
    type = two_parts("[", "]>::Type", true);
  } else if (text.take("::hipjit::array< ")) {
    type = two_parts(", ", ">", false);
  } else if (const bool is_pair = text.take("::hipjit::pair< ");
             is_pair || text.take("::hipjit::tuple< ")) {
    std::vector<const Type*> parts = {&part()};
    while (text.take(", ")) parts.push_back(&part());
    text.expect(">");
    type = is_pair ? &detail::pair_type(*parts.front(), *parts.back()) : &tuple_type(parts);
  } else if (text.take("::hipjit::kernels::Undescribed<")) {
    const std::size_t size = text.number();
    text.expect(", ");
    type = &detail::opaque_type(size, text.number());
    text.expect(">");
  } else {
    const std::string_view start = text.rest();
    text.expect("::hipjit::");
    text.word();
    text.bracketed();
    type = &random_type(std::string(start.substr(0, start.size() - text.rest().size())));
  }
  for (bool is_const = false; (is_const = text.take(" const*")) || text.take("*");)
    type = &detail::pointer_type(*type, is_const);
  return *type;
}

void OldKernel::read_type_scope(std::string_view digest, Cursor& text,
                                const std::set<std::string>& names) {
  const std::string_view start = text.rest();
  const bool is_source = text.take("HIPJIT_USER_CODE_BEGIN\n#line 1 \"");
  if (is_source) text.until("\n");
  Cursor body(text.until(is_source ? "\n;HIPJIT_USER_CODE_END\nstatic_assert(sizeof("
                                   : "\nstatic_assert(sizeof("));
  std::string name(text.until(") == "));
  const std::size_t size = text.number();
  text.until(") == ");
  const std::size_t alignment = text.number();
  text.until("\n}\n");

  const std::string_view digested = start.substr(0, start.size() - text.rest().size() - 2);
  for (const std::string& candidate : names) {
    if (to_hex(digest_of(candidate + std::string(digested))).starts_with(digest)) name = candidate;
  }
  const Type* type = nullptr;
  if (is_source) {
    type = &source_type(name, size, alignment, body.rest());
  } else if (body.take("enum ")) {
    body.until(" : ");
    const std::string_view spelling = body.until(" {\n");
    const Type& underlying = type_spelled(
        spelling == "unsigned" && m_enums == UnsignedEnums::unfixed ? "int" : spelling);
    std::vector<detail::Enumerator> values;
    while (body.take("  ")) {
      const std::string_view enumerator = body.word();
      body.until(">(");
      values.push_back({enumerator, static_cast<long long>(body.number())});
      body.expect("ULL),\n");
    }
    type = &enum_type(name, underlying, values);
  } else {
    type = &read_struct(name, body, size, alignment);
  }
  m_types.emplace(digest, type);
  m_named_types.emplace_back(name, type);
}

const Type& OldKernel::read_struct(const std::string& name, Cursor body, std::size_t size,
                                   std::size_t alignment) const {
  const std::size_t pack = body.take("#pragma pack(push, ") ? body.number() : SIZE_MAX;
  body.until(" {\n");
  std::vector<detail::FieldDescription> fields;
  std::size_t end = 0;
  while (body.take("  ")) {
    std::size_t step = 0;
    if (body.take("alignas(")) {
      step = body.number();
      body.expect(")  ");
    }
    const Type& type = read_type(body, 0);
    body.expect(" ");
    step = std::max({step, std::min(type.alignment, pack), std::size_t{1}});
    fields.push_back({body.until(";\n"), &type, (end + step - 1) / step * step});
    end = fields.back().offset + type.size;
  }
  return struct_type(name, size, alignment, fields, detail::Listing::complete);
}

void OldKernel::read_operator_scope(const std::string& number, Cursor& text) {
  Aliases aliases;
  for (;;) {
    const std::string scope = text.take("namespace ") ? std::string(text.until(" { ")) + "::" : "";
    if (!text.take("using ")) break;
    const std::string name = scope + std::string(text.until(" = "));
    aliases.emplace_back(name, &type_spelled(text.until(scope.empty() ? ";\n" : "; }\n")));
  }
  std::vector<Operand> children;
  while (text.take("HIPJIT_USER_CODE_BEGIN")) {
    children.push_back(text_node(Role::helper, text.user_text()));
    text.expect(";HIPJIT_USER_CODE_END\n");
  }
  text.expect("struct HipjitOperator {\n");
  while (!text.rest().starts_with("template ") &&
         !text.rest().starts_with("HIPJIT_USER_OPERATOR(")) {
    const std::string_view member = text.until(";\n");
    const std::size_t space = member.rfind(' ');
    children.push_back(text_node(Role::state, member.substr(space + 1))
                           .add(value_of({.spelling = std::string(member.substr(0, space))})));
  }

  const bool is_expression = text.take("HIPJIT_USER_OPERATOR(");
  const Type* const result = is_expression && !text.take("auto)") ? &read_type(text, 0) : nullptr;
  Operand op = text_node(is_expression ? Role::expression : Role::lambda, text.user_text(), result);
  text.until("\n}\n};\n}\n");
  for (const auto& [name, type] : users_own(aliases, m_named_types))
    op.add(text_node(Role::alias, name, type));
  for (const Operand& child : children) op.add(child);
  m_operators[number] = op;
}

std::vector<Expression> OldKernel::read_expressions(Cursor& text, std::string_view closer,
                                                    int depth) const {
  std::vector<Expression> list;
  while (!text.take(closer)) {
    if (!list.empty()) text.expect(", ");
    list.push_back(read_expression(text, depth + 1));
  }
  return list;
}

Expression OldKernel::read_expression(Cursor& text, int depth) const {
  if (depth > k_deepest) fail_unexpected(text.rest());
  Expression expression;
  if (text.take("arguments.a")) {
    const auto argument = m_arguments.find(text.word());
    if (argument == m_arguments.end()) fail_unexpected(text.rest());
    expression.spelling = argument->second;
  } else if (text.take("::hipjit::kernels::from_words")) {
    expression.spelling = text.bracketed();
    text.until(")");
  } else if (text.take("::hipjit::kernels::make_")) {
    expression.name = text.word();
    if (text.rest().starts_with('<')) expression.template_argument = text.bracketed();
    text.expect("(");
    expression.children = read_expressions(text, ")", depth);
  } else if (text.take("::hipjit_user::scope_")) {
    const auto op = m_operators.find(text.until("::HipjitOperator{"));
    if (op == m_operators.end()) fail_unexpected(text.rest());
    expression.op = op->second;
    read_expressions(text, "}", depth);
  } else {
    text.expect("::hipjit::");
    const std::string_view name = text.rest().substr(0, text.rest().find('<'));
    const auto op = find_builtin(name);
    if (!op) fail_unexpected(name);
    text.expect(name);
    const std::string_view type = text.bracketed();
    text.expect("{}");
    expression.op = Operand::leaf({nullptr, type.empty() ? nullptr : &type_spelled(type),
                                   Role::builtin, 0, static_cast<int>(*op)});
  }
  return expression;
}

}  // namespace hipjit::migration

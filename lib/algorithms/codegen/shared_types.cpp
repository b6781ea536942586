// Types that shared code declares, and the shared code that an operator needs, as a Type.

#include <hipjit/detail/accumulators.hpp>

#include <boost/core/demangle.hpp>

#include "algorithms/codegen/builtins.hpp"
#include "algorithms/codegen/types.hpp"
#include "shared_code/device_text.hpp"
#include "shared_code/program_code.hpp"
#include "support/digest.hpp"
#include "support/error.hpp"

namespace hipjit {
namespace {

// A recipe has a type's own texts and numbers, and then those of each site or text in turn.

void append_to(TypeRecipe& recipe, const SharedText& shared) {
  const HostSite& site = shared.site;
  std::string scope;
  for (const std::string& part : site.scope) scope += ":" + part + " ";
  append(recipe.texts, {shared.text, site.file, scope, join(site.own_names, " "),
                        join(site.c_names, " "), join(site.hipjit_names, " ")});
  recipe.numbers.insert(recipe.numbers.end(), {static_cast<std::uint64_t>(site.line),
                                               site.sees_hipjit, shared.is_header});
}

SharedCode code_in(const TypeRecipe& recipe, std::size_t text, std::size_t number) {
  SharedCode code;
  for (; text < recipe.texts.size(); text += 6, number += 3) {
    const auto words = [&](std::size_t offset) {
      return split(recipe.texts.at(text + offset), " ");
    };
    HostSite site{recipe.texts.at(text + 1),
                  static_cast<int>(recipe.numbers.at(number)),
                  words(2),
                  recipe.numbers.at(number + 1) != 0,
                  words(3),
                  words(4),
                  words(5)};
    for (std::string& part : site.scope) part.erase(0, 1);
    code.push_back({recipe.texts[text], std::move(site), recipe.numbers.at(number + 2) != 0});
  }
  return code;
}

const Type& with_code(Type type, TypeRecipe recipe, SharedCode code) {
  for (const SharedText& shared : code) {
    append_to(recipe, shared);
    type.reference_use.add(shared.text);
  }
  type.shared_code = std::move(code);
  return interned(std::move(type), std::move(recipe));
}

/// The device must have each operator that the host has for an enum, or the built-in one would run.
std::string operator_checks(std::string_view alias, std::string_view name,
                            detail::OperatorSet own) {
  std::string checks;
  for (const auto& [op, symbol] : k_enum_operators) {
    if ((own >> static_cast<int>(op) & 1) == 0) continue;
    checks += format(
        "static_assert(::hipjit::detail::enum_probes::own_{}(::hipjit::detail::enum_probes::"
        "Exactly<{}>()) != 0, "
        "\"operator{} of {} is not shared: declare it inside HIPJIT_SHARED(...)\");\n",
        name_of(op), alias, symbol, name);
  }
  return checks;
}

const Type& named_by_shared_code(const std::string& name, std::size_t size, std::size_t alignment,
                                 const Type* underlying, detail::OperatorSet own, SharedCode code) {
  const std::string alias = "hipjit_type_" + to_hex(digest_of(name)).substr(0, 16);
  const std::string quoted = replace_all(name, "\"", "");
  // The host knows no more of an enum with operators of its own than of a class.
  const bool is_plain_enum = underlying && own == 0;
  Type type{
      .kind = is_plain_enum ? TypeKind::enumeration : TypeKind::opaque,
      .size = size,
      .alignment = alignment,
      .name = name,
      .spelling = format("::{}::{}", k_host_scope, alias),
      .declaration = format("namespace {0} {{\nusing {1} = {2};\nstatic_assert(sizeof({1}) == {3} "
                            "&& alignof({1}) == {4}, "
                            "\"the device's layout of {5} differs from the host's\");\n{6}}}\n",
                            k_host_scope, alias, name, size, alignment, quoted,
                            operator_checks(alias, quoted, own)),
      .user_name = name,
      .element = is_plain_enum ? underlying : nullptr};
  TypeRecipe recipe{"shared", {name}, {size, alignment, own}};
  if (underlying) recipe.parts.push_back(underlying);
  return with_code(std::move(type), std::move(recipe), std::move(code));
}

}  // namespace

const Type* detail::shared_type(const std::type_info& type, int unit, std::size_t size,
                                std::size_t alignment, const Type* underlying, OperatorSet own) {
  const auto name = shared_name_of(type, unit);
  if (!name) return nullptr;
  return &named_by_shared_code(*name, size, alignment, underlying, own,
                               shared_code_for(*name, {}, unit));
}

const Type& context_type(HostSite site, SharedCode code) {
  TypeRecipe recipe{"context"};
  append_to(recipe, {"", site});
  return with_code({.kind = TypeKind::nothing, .site = std::move(site)}, std::move(recipe),
                   std::move(code));
}

const Type& shared_type_from(const TypeRecipe& recipe) {
  if (recipe.maker == "shared") {
    const auto& numbers = recipe.numbers;
    check_shape(recipe.texts.at(0), numbers.at(0), numbers.at(1));
    return named_by_shared_code(recipe.texts[0], numbers[0], numbers[1],
                                recipe.parts.empty() ? nullptr : recipe.parts[0], numbers.at(2),
                                code_in(recipe, 1, 3));
  }
  SharedCode code = code_in(recipe, 0, 0);
  HostSite site = code.at(0).site;
  code.erase(code.begin());
  return context_type(std::move(site), std::move(code));
}

void detail::refuse_unshared(const std::type_info& type) {
  fail(ErrorKind::invalid_argument,
       "the device does not have {}: define it inside HIPJIT_SHARED(...), or in a header that "
       "HIPJIT_SHARE_HEADER names",
       boost::core::demangle(type.name()));
}

void detail::refuse_accumulator(const Type& accumulator, const Type& item) {
  fail(
      ErrorKind::invalid_argument,
      "the operator takes {0} items, but its initial value makes it accumulate in {1}, which would "
      "cut each item first: give an initial value of {0}",
      item.name, accumulator.name);
}

void detail::refuse_parameter(const Type& accumulator, const Type& parameter) {
  fail(ErrorKind::invalid_argument,
       "the operator also joins two totals of {0}, but its second parameter is {1}, which would "
       "cut one: make both parameters {0}",
       accumulator.name, parameter.name);
}

}  // namespace hipjit

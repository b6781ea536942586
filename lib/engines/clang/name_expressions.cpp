#include "engines/clang/name_expressions.hpp"

#include <elf.h>

#include <unordered_set>

#include "code_object/elf.hpp"
#include "code_object/kernel_symbols.hpp"
#include "support/error.hpp"

namespace hipjit {
namespace {

constexpr std::string_view k_section = ".hipjit_names";

// Local symbols are referred to through their section.
const ElfFile::Symbol& target_of(const ElfFile& object, const ElfFile::Relocation& relocation) {
  const ElfFile::Symbol& symbol = object.symbols()[relocation.symbol];
  if (symbol.type != STT_SECTION) return symbol;
  const auto found = std::ranges::find_if(object.symbols(), [&](const ElfFile::Symbol& other) {
    return other.type != STT_SECTION && other.section == symbol.section &&
           other.value == static_cast<std::uint64_t>(relocation.addend);
  });
  return found == object.symbols().end() ? symbol : *found;
}

bool is_host_kernel_or_variable(const ElfFile& object, const ElfFile::Symbol& symbol) {
  return symbol.type != STT_FUNC ||
         object.sections().at(symbol.section).name == k_cpu_kernel_section;
}

}  // namespace

void check_name_expression(const std::string& expression) {
  constexpr std::string_view k_openers = "([{";
  constexpr std::string_view k_closers = ")]}";
  std::string open;
  bool is_sound = !trim(expression).empty();
  for (size_t i = 0; i < expression.size() && is_sound; ++i) {
    const std::string_view rest = std::string_view(expression).substr(i);
    const size_t character_literal = rest.starts_with("'\\") ? 4 : 3;
    if (rest[0] == '\'' && rest.size() >= character_literal &&
        rest[character_literal - 1] == '\'') {
      i += character_literal - 1;
    } else if (const size_t opener = k_openers.find(rest[0]); opener != std::string_view::npos) {
      open += k_closers[opener];
    } else if (k_closers.find(rest[0]) != std::string_view::npos) {
      is_sound = open.ends_with(rest[0]);
      if (is_sound) open.pop_back();
    } else {
      is_sound = std::string_view(";#\\\"").find(rest[0]) == std::string_view::npos &&
                 !rest.starts_with("//") && !rest.starts_with("/*");
    }
  }
  if (!is_sound || !open.empty()) {
    fail(ErrorKind::compilation, "the name expression '{}' is not a single C++ name", expression);
  }
}

std::string name_table_source(const Request& request) {
  if (request.name_expressions.empty()) return {};
  const bool is_host = request.target.is_cpu();
  std::string table = format(
      "#pragma clang diagnostic ignored \"-Weverything\"\n"
      "static __attribute__((used, section(\"{}\"){})) const void* __hipjit_names[] = {{\n",
      k_section, is_host ? "" : ", device");
  for (const std::string& expression : request.name_expressions) {
    check_name_expression(expression);
    const std::string line = join(split(trim(expression), "\r\n"), " ");
    table += format("#line 1 {}\n(const void*)({}),\n",
                    c_string_literal("name expression '" + line + "'"), address_expression(line));
  }
  return table + "};\n";
}

Strings lowered_names(const Request& request, const Strings& objects) {
  Strings names(request.name_expressions.size());
  if (names.empty()) return names;
  // An AMD kernel has a descriptor; an AMD variable must be visible to the runtime.
  std::unordered_set<std::string_view> reachable;
  const bool is_host = request.target.is_cpu();
  for (const std::string& image : objects) {
    const ElfFile object(image);
    for (const ElfFile::Symbol& symbol : object.symbols()) {
      if (symbol.section == SHN_UNDEF || symbol.name.empty()) continue;
      if (is_host ? is_host_kernel_or_variable(object, symbol)
                  : symbol.type == STT_OBJECT && symbol.binding != STB_LOCAL) {
        std::string_view name = symbol.name;
        if (name.ends_with(k_amd_descriptor_suffix))
          name.remove_suffix(k_amd_descriptor_suffix.size());
        reachable.insert(name);
      }
    }
    const auto table = std::ranges::find(object.sections(), k_section, &ElfFile::Section::name);
    if (table == object.sections().end()) continue;
    for (const ElfFile::Relocation& relocation :
         object.relocations_in(table - object.sections().begin())) {
      names.at(relocation.offset / sizeof(void*)) = target_of(object, relocation).name;
    }
  }
  for (size_t i = 0; i < names.size(); ++i) {
    if (!reachable.contains(names[i])) {
      fail(ErrorKind::compilation,
           "the name expression '{}' is neither a __global__ function nor a __device__ or "
           "__constant__ variable that is defined here and not static",
           request.name_expressions[i]);
    }
  }
  return names;
}

}  // namespace hipjit

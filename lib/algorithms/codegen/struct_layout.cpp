// Gives a launch the fields of a described struct. It lies here because the runtime knows no Type.
#include <hipjit/module.hpp>

#include <forward_list>

#include "algorithms/codegen/types.hpp"
#include "runtime/struct_checks.hpp"
#include "support/bookkeeping.hpp"

namespace hipjit::detail {
namespace {

const Type& element_of(const Type& type) {
  const bool has_element = type.kind == TypeKind::array || type.kind == TypeKind::enumeration;
  // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): types live forever.
  return has_element ? element_of(*type.element) : type;
}

TypeCode kind_code(const Type& type) {
  if (type.kind == TypeKind::pointer) return k_code_pointer;
  if (type.size > sizeof(long long)) return k_code_record;
  if (type.kind == TypeKind::boolean) return k_code_bool;
  if (type.kind == TypeKind::signed_integer) return k_code_signed;
  if (type.kind == TypeKind::unsigned_integer) return k_code_unsigned;
  const bool is_built_in_float = type.kind == TypeKind::floating && type.size >= sizeof(float);
  return is_built_in_float ? k_code_floating : k_code_record;
}

void add_leaves(const Type& type, const std::string& path, std::size_t offset,
                StructLayout& layout) {
  const Type& element = element_of(type);
  if (type.kind == TypeKind::structure) {
    for (const Field& field : type.fields) {
      add_leaves(*field.type, path.empty() ? field.name : path + "." + field.name,
                 offset + field.offset, layout);
    }
    return;
  }
  layout.leaves.push_back({path, offset, type.size, kind_code(element) | element.size << 8});
}

}  // namespace

const StructLayout* struct_layout(const Type& type) {
  if (type.kind != TypeKind::structure) return nullptr;
  StructLayout layout{type.name};
  add_leaves(type, "", 0, layout);
  const std::lock_guard lock(bookkeeping_mutex());
  static auto& layouts = *new std::forward_list<StructLayout>;
  return &layouts.emplace_front(std::move(layout));
}

}  // namespace hipjit::detail

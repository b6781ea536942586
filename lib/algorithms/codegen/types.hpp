// The library's view of a type. include/hipjit/type.hpp declares the functions that make one.
#pragma once

#include <hipjit/type.hpp>

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "algorithms/codegen/user_text.hpp"
#include "shared_code/shared_text.hpp"

namespace hipjit {

enum class TypeKind {
  nothing,  ///< void
  boolean,
  signed_integer,
  unsigned_integer,
  floating,
  complex,
  enumeration,
  pointer,
  array,
  tuple,  ///< Pairs too.
  structure,
  opaque,  ///< The host knows only its size and alignment.
};

struct Field {
  std::string name;
  const Type* type;
  std::size_t offset;
};

/// Which function made a type, and of what. Recordings store this, and not the generated text, so
/// that a later release can make the type in its own way; operand_json.cpp reads it.
struct TypeRecipe {
  std::string maker;
  std::vector<std::string> texts;
  std::vector<std::uint64_t> numbers;
  std::vector<const Type*> parts;
};

struct Type {
  TypeKind kind = TypeKind::opaque;
  std::size_t size = 0;
  std::size_t alignment = 1;
  std::string name;               ///< For messages: "float16", "Hit".
  std::string spelling;           ///< For device code, valid in any scope.
  std::string declaration;        ///< What device code needs first, besides that of its parts.
  std::string header;             ///< What it must include, beneath hipjit/.
  std::string user_name;          ///< By which operators may name it, if the user gave it one.
  std::string defect;             ///< Why the device cannot lay it out as the host does.
  const Type* element = nullptr;  ///< Of a complex, enum, pointer or array.
  std::vector<Field> fields;      ///< Of a struct or tuple.
  detail::Construction construction = detail::Construction::plain;  ///< Of a described struct.
  detail::OperatorSet hidden_operators = 0;  ///< An enum's own, if they are not shared.
  SharedCode shared_code;                    ///< All that it may need.
  ReferenceUse reference_use;                ///< Of that code.
  HostSite site;                             ///< Of a context's lambda.
  TypeRecipe recipe;
};

/// The one Type that this recipe makes.
const Type& interned(Type type, TypeRecipe recipe);
/// Throws unless a type can have that size and alignment.
void check_shape(std::string_view name, std::size_t size, std::size_t alignment);

/// Not the type of any value, but what a node of Role::context carries.
const Type& context_type(HostSite site, SharedCode code);
/// Makes a shared type or a context again.
const Type& shared_type_from(const TypeRecipe& recipe);
/// Whether shared code declares it.
inline bool is_shared(const Type& type) { return type.size > 0 && !type.shared_code.empty(); }
/// Whether the device compiler knows more of it than the host does, such as its operators.
inline bool has_own_source(const Type& type) {
  return is_shared(type) ||
         (type.kind == TypeKind::opaque && !(type.declaration.empty() && type.header.empty()));
}

const Type& tuple_type(std::span<const Type* const> parts);
const Type& enum_type(std::string_view name, const Type& underlying,
                      std::span<const detail::Enumerator> values, detail::OperatorSet own = 0);
const Type& struct_type(std::string_view name, std::size_t size, std::size_t alignment,
                        std::span<const detail::FieldDescription> fields, detail::Listing listing,
                        detail::Construction construction = detail::Construction::plain);
/// A type that the user's device code `definition` declares as `name`. Its layout is asserted
/// there.
const Type& source_type(std::string_view name, std::size_t size, std::size_t alignment,
                        std::string_view definition);

/// Every name that named_type() knows, except "void".
std::vector<std::string> builtin_type_names();

bool is_integer(const Type& type);
/// Whether it may have `<`: numbers other than complex, enums, types with their own source, and
/// tuples and arrays of these.
bool has_order(const Type& type);
bool has_arithmetic(const Type& type);

}  // namespace hipjit

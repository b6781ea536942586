// The library's view of a type. include/hipjit/type.hpp declares the functions that make one.
#pragma once

#include <hipjit/type.hpp>

#include <span>
#include <string>
#include <vector>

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
  TypeRecipe recipe;
};

const Type& tuple_type(std::span<const Type* const> parts);
const Type& enum_type(std::string_view name, const Type& underlying,
                      std::span<const detail::Enumerator> values);
const Type& struct_type(std::string_view name, std::size_t size, std::size_t alignment,
                        std::span<const detail::FieldDescription> fields, detail::Listing listing);
/// A type that the user's device code `definition` declares as `name`. Its layout is asserted
/// there.
const Type& source_type(std::string_view name, std::size_t size, std::size_t alignment,
                        std::string_view definition);

/// Every name that named_type() knows, except "void".
std::vector<std::string> builtin_type_names();

bool is_integer(const Type& type);
/// Whether `<` is built in: numbers other than complex, enums, and tuples and arrays of these.
bool has_order(const Type& type);
bool has_arithmetic(const Type& type);

}  // namespace hipjit

// Reads the source that hipjit 0.1 generated for a kernel. Recordings of versions 1 and 2 hold such
// sources in place of calls, and the headers that they include are gone. The text is very regular:
//
//   source       includes "namespace hipjit_user {" scope* "}" Config Arguments function
//   scope        "namespace scope_" digest "{" struct-or-enum-or-source static_assert "}"
//              | "namespace scope_" number "{" alias* helper* "struct HipjitOperator" ... "}"
//   function     "__global__ ... {" "::hipjit::kernels::" name "<Config>(" expression, ... "); }"
//   expression   "arguments.a" number | "::hipjit::kernels::make_" name [<type>] "(" expression...
//   ")"
//              | "::hipjit::" functor "<" [type] ">{}" | scope "::HipjitOperator{" expression...
//              "}"
//
// That release is frozen, so nothing invalidates this grammar.
#pragma once

#include <map>
#include <set>

#include "algorithms/codegen/operands.hpp"
#include "support/text.hpp"

namespace hipjit::migration {

struct Expression {
  /// The adaptor's or the kernel's, without its namespace. Empty for the three other kinds.
  std::string name;
  std::string template_argument;
  std::vector<Expression> children;
  std::string spelling;  ///< The type of a kernel argument.
  Operand op;            ///< A built-in operator or the user's.

  const Expression& operator[](std::size_t index) const;
};

/// A type's own text has only the last part of its name. Operators that could use it have all.
std::set<std::string> qualified_names_in(std::string_view source);

/// An enum with no fixed type was written as `unsigned`, like one that has that type. Today's
/// library tells them apart, and makes the former an int.
enum class UnsignedEnums : bool { fixed, unfixed };

class OldKernel {
 public:
  /// This and the other members throw Error for text that does not follow the grammar.
  OldKernel(std::string_view source, const std::set<std::string>& qualified_names,
            UnsignedEnums enums = UnsignedEnums::fixed);

  const Expression& call() const { return m_call; }

  /// One of Config's numbers.
  int constant(std::string_view name) const;

  const Type& type_spelled(std::string_view spelling) const;

  /// A kernel argument as an operand whose value is zero.
  Operand value_of(const Expression& argument) const;

 private:
  class Cursor;

  const Type& read_type(Cursor& text, int depth) const;
  void read_type_scope(std::string_view digest, Cursor& text, const std::set<std::string>& names);
  const Type& read_struct(const std::string& name, Cursor body, std::size_t size,
                          std::size_t alignment) const;
  void read_operator_scope(const std::string& number, Cursor& text);
  Expression read_expression(Cursor& text, int depth) const;
  std::vector<Expression> read_expressions(Cursor& text, std::string_view closer, int depth) const;

  std::map<std::string, const Type*, std::less<>> m_types;  ///< By their scope's digest.
  std::vector<std::pair<std::string, const Type*>> m_named_types;
  std::map<std::string, Operand, std::less<>> m_operators;      ///< By their scope's number.
  std::map<std::string, std::string, std::less<>> m_arguments;  ///< Their types, by their number.
  UnsignedEnums m_enums;
  std::string_view m_config;
  Expression m_call;
};

}  // namespace hipjit::migration

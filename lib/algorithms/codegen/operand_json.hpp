// Operands and types as recordings and bundles store them. Every later release must read this, so
// it holds names and the user's own text, and never generated code or the value of an enum.
//
//   operand  {"nodes": [node...], "item": type or null, "arrays": [direction of each address...]}
//   node     [role, text or null, type or null, number of children, number], parents first;
//            a built-in operator's name is its text
//   type     [maker, [text...], [number...], [type...]], which is a TypeRecipe
//
// Values and addresses are left out: no kernel depends on them.
#pragma once

#include <functional>
#include <nlohmann/json_fwd.hpp>

#include "algorithms/codegen/operands.hpp"

namespace hipjit {

nlohmann::json to_json(const Type& type);
nlohmann::json to_json(const Operand& operand);

/// Both throw Error, or nlohmann::json::exception, for what is malformed.
const Type& type_from_json(const nlohmann::json& stored);

/// Its values are zero. `locate` gives the address and extent of each of its arrays in turn.
Operand operand_from_json(const nlohmann::json& stored,
                          const std::function<detail::Place(const Type&)>& locate);

}  // namespace hipjit

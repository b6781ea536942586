#include "algorithms/codegen/adaptors.hpp"

namespace hipjit {

#define HIPJIT_ADAPTOR(name, header) const Adaptor adaptor::name{#name, header};
#include "adaptors.inc"
#undef HIPJIT_ADAPTOR

const Adaptor* find_adaptor(std::string_view wanted) {
#define HIPJIT_ADAPTOR(name, header) &adaptor::name,
  static constexpr const Adaptor* k_all[] = {
#include "adaptors.inc"
  };
#undef HIPJIT_ADAPTOR
  for (const Adaptor* candidate : k_all) {
    if (candidate->name == wanted) return candidate;
  }
  return nullptr;
}

}  // namespace hipjit

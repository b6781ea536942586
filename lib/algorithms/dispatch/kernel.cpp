#include "algorithms/dispatch/kernel.hpp"

#include <boost/core/demangle.hpp>

namespace hipjit {

const Type& declared_type(const std::type_info& type, std::size_t size, std::size_t alignment) {
  // Types are known by their spelling, and this opaque one must not take the place of a plain
  // `int`.
  return detail::portable_type(
      "::hipjit::meta::Identity<" + boost::core::demangle(type.name()) + ">::Type", "", size,
      alignment);
}

const char* class_name(const std::type_info& type) {
  const std::string name = boost::core::demangle(type.name());
  return detail::intern(name.substr(0, name.find('<')));
}

}  // namespace hipjit

#include "algorithms/dispatch/kernel.hpp"

#include <boost/core/demangle.hpp>

namespace hipjit {

const Type& declared_type(const std::type_info& type, std::size_t size, std::size_t alignment) {
  return detail::portable_type(boost::core::demangle(type.name()), "", size, alignment);
}

const char* class_name(const std::type_info& type) {
  const std::string name = boost::core::demangle(type.name());
  return detail::intern(name.substr(0, name.find('<')));
}

}  // namespace hipjit

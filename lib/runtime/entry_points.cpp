#include "runtime/entry_points.hpp"

#include "support/format.hpp"

namespace hipjit {

std::string entry_point(std::string_view kernel, const Target& target) {
  if (!target.is_cpu()) return std::string(kernel);
  return format("hipjit::cpu::Entry<decltype({0}), {0}>::run", address_expression(kernel));
}

}  // namespace hipjit

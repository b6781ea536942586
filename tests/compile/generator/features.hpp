// The parts that generated programs are made of. Each stands alone, so that any may be combined.
//
// In their text, '@' becomes a suffix that keeps names apart, and '$' a random number, a new one
// each time. "`a~b`" becomes a or b, and all such choices in one part fall alike.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace hipjit::test {

struct Feature {
  enum Outcome : std::uint8_t { compiles, beyond_hiprtc, fails, depends_on_others };

  std::string_view name;
  std::string_view header;  ///< Included at the top of the source, as "h@.h".
  std::string_view source;
  /// Statements for any of the kernels, which have `int x` and `int* p`.
  std::string_view use;
  std::string_view options;
  std::string_view name_expression;
  std::string_view before_include;  ///< Directives among the leading includes.
  Outcome outcome = compiles;
};

std::span<const Feature> features();

}  // namespace hipjit::test

// fmt::format for built-in types and strings, at the compile-time cost of <fmt/core.h> alone.
#pragma once

#include <fmt/core.h>

#include <string>

namespace hipjit {

std::string vformat(fmt::string_view pattern, fmt::format_args arguments);

struct Format {
  template <class... Args>
  std::string operator()(fmt::format_string<const Args&...> pattern,
                         const Args&... arguments) const {
    return hipjit::vformat(pattern, fmt::make_format_args(arguments...));
  }
};

/// An object, so that a std::string argument does not bring in std::format by its namespace.
inline constexpr Format format;

}  // namespace hipjit

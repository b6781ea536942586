#pragma once

#include <fmt/core.h>

#include <string>

namespace hipjit {

std::string format_text(fmt::string_view pattern, fmt::format_args arguments);

/// fmt::format for built-in types and strings, at the compile-time cost of <fmt/core.h> alone.
template <class... Args>
std::string text(fmt::format_string<const Args&...> pattern, const Args&... arguments) {
  return format_text(pattern, fmt::make_format_args(arguments...));
}

}  // namespace hipjit

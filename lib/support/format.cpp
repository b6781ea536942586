// fmt's out-of-line parts, compiled once: distributions ship it only as a shared library.
#define FMT_HEADER_ONLY
#include <fmt/format.h>

namespace hipjit {

std::string vformat(fmt::string_view pattern, fmt::format_args arguments) {
  return fmt::vformat(pattern, arguments);
}

}  // namespace hipjit

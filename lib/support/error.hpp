#pragma once

#include <hipjit/error.hpp>

#include <cerrno>
#include <system_error>

#include "support/format.hpp"

namespace hipjit {

template <class... Args>
[[noreturn]] void fail(ErrorKind kind, fmt::format_string<const Args&...> pattern,
                       const Args&... arguments) {
  throw Error(kind, format(pattern, arguments...));
}

/// Throws for a failed system call; the message ends with errno's text.
template <class... Args>
[[noreturn]] void fail_with_errno(fmt::format_string<const Args&...> pattern,
                                  const Args&... arguments) {
  const std::string cause = std::generic_category().message(errno);
  throw Error(ErrorKind::system, format(pattern, arguments...) + ": " + cause);
}

}  // namespace hipjit

// Diagnostics on standard error, silent unless HIPJIT_LOG names a spdlog level.
#pragma once

#include "support/format.hpp"

namespace hipjit::log {

enum class Level { debug = 1, info = 2, warn = 3 };

bool enabled(Level level);
void write(Level level, const std::string& message);

template <Level level>
struct Channel {
  template <class... Args>
  void operator()(fmt::format_string<const Args&...> pattern, const Args&... arguments) const {
    if (enabled(level)) write(level, format(pattern, arguments...));
  }
};

inline constexpr Channel<Level::debug> debug;
inline constexpr Channel<Level::info> info;
inline constexpr Channel<Level::warn> warn;

}  // namespace hipjit::log

#define FMT_HEADER_ONLY
#include "support/log.hpp"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include "support/os/environment.hpp"

namespace hipjit::log {

bool enabled(Level level) {
  static const int threshold = spdlog::level::from_str(environment("HIPJIT_LOG").value_or("off"));
  return static_cast<int>(level) >= threshold;
}

void write(Level level, const std::string& message) {
  // A logger per message shares no lock, so logging works after fork() and during exit().
  spdlog::logger logger("hipjit", std::make_shared<spdlog::sinks::stderr_sink_st>());
  logger.set_level(spdlog::level::trace);
  logger.log(static_cast<spdlog::level::level_enum>(level), message);
}

}  // namespace hipjit::log

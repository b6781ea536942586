#pragma once

#include <initializer_list>
#include <memory>

#include "deploy/redis/redis_settings.hpp"

struct redisContext;

namespace hipjit {

/// A connection to Redis or Valkey that never waits past a deadline and raises no SIGPIPE.
/// A failure throws, and leaves the connection unusable. No error holds the server's own words,
/// which may repeat a password.
class Redis {
 public:
  using Deadline = std::chrono::steady_clock::time_point;

  struct Answer {
    std::optional<std::string> value;  ///< Nothing for nil, or for an error.
    std::string error;                 ///< The kind of error, such as "READONLY".
  };

  /// Throws if hipjit was built without hiredis.
  static void require_support();

  Redis(const RedisAddress& address, Deadline deadline);

  Answer call(std::initializer_list<std::string_view> command, Deadline deadline);

 private:
  std::shared_ptr<redisContext> m_context;
};

}  // namespace hipjit

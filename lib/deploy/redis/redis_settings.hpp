#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "toolchain/settings.hpp"

namespace hipjit {

struct RedisAddress {
  std::string host;  ///< Or a Unix socket's path, if `port` is 0.
  int port = 0;
  std::string user;
  std::string password;
  std::string database;
};

/// Takes redis://[[user]:password@]host[:port][/database] and redis+unix://[[user]:password@]/path.
/// The error never quotes the URL, since it may hold a password.
RedisAddress parse_redis_url(std::string_view url);

struct RedisSettings {
  RedisAddress address;
  std::string key;  ///< Authenticates entries.
  bool read_only = false;
  std::chrono::milliseconds timeout{1000};

  /// Nothing unless HIPJIT_REMOTE is set. Throws if a variable is wrong or the key is missing.
  static std::optional<RedisSettings> from(const Settings& settings);
};

}  // namespace hipjit

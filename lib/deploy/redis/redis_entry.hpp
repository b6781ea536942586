// One key's entry in Redis, and the lease that lets one process of many make its value.
//
//   hipjit:1:<name>        HMAC-SHA256 of the name and the value, then the value
//   hipjit:1:<name>:lease  a count that the holder raises each second, or "alone"
//
// <name> is the HMAC of the key, in hex, so users with different secrets never meet. A lease only
// saves work: whoever loses one, or tires of waiting for one, makes the value too.
#pragma once

#include <functional>
#include <stop_token>
#include <thread>

#include "deploy/redis/redis.hpp"
#include "support/digest.hpp"

namespace hipjit {

/// RFC 2104, with SHA-256.
Digest hmac(std::string_view secret, std::string_view message);

/// The value, if `stored` was written under this name with this secret.
std::optional<std::string_view> authenticate(std::string_view secret, std::string_view name,
                                             std::string_view stored);

/// A failure of the server is logged, and is a miss. The process then leaves it alone for a while.
class RedisEntry {
 public:
  RedisEntry(RedisSettings settings, const Digest& key);
  RedisEntry(const RedisEntry&) = delete;
  RedisEntry& operator=(const RedisEntry&) = delete;
  /// If nothing was published, tells those who wait to go on alone.
  ~RedisEntry();

  /// Offers each authentic value to `accept`, and waits while another process holds the lease.
  /// False means that the caller should make the value.
  bool fetch(const std::function<bool(std::string_view)>& accept, const std::stop_token& stop);

  void publish(std::string_view value);

 private:
  bool can_publish() const { return m_redis && !m_settings.read_only; }
  Redis::Answer call(std::initializer_list<std::string_view> command);
  void attempt(const std::function<void()>& action);
  void restart_clock();
  bool offer(const std::function<bool(std::string_view)>& accept);
  void keep_lease();
  bool stop_keeping_lease();

  RedisSettings m_settings;
  std::string m_name;
  std::string m_lease;
  std::optional<Redis> m_redis;
  Redis::Deadline m_deadline;
  std::jthread m_keeper;  ///< While it runs, it alone uses the connection.
};

}  // namespace hipjit

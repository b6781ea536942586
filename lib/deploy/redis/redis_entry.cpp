#include "deploy/redis/redis_entry.hpp"

#include <openssl/crypto.h>

#include <condition_variable>
#include <map>
#include <utility>

#include "support/cancellation.hpp"
#include "support/log.hpp"
#include "support/per_process.hpp"
#include "support/serialize.hpp"

namespace hipjit {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr auto k_renewal = 1s;
constexpr auto k_lease_life = 5000ms;
constexpr auto k_longest_wait = 120s;
constexpr auto k_rest_after_failure = 5min;
constexpr std::string_view k_entry_life_seconds = "2592000";
constexpr std::string_view k_alone = "alone";

std::string lease_life() { return std::to_string(k_lease_life.count()); }

/// When each server that has failed may be tried again.
class Failures {
 public:
  bool is_resting(const RedisAddress& address) {
    const std::lock_guard lock(m_mutex);
    return Clock::now() < m_until[identity(address)];
  }
  void add(const RedisAddress& address) {
    const std::lock_guard lock(m_mutex);
    m_until[identity(address)] = Clock::now() + k_rest_after_failure;
  }

 private:
  static std::string identity(const RedisAddress& address) {
    return encode(address.host, address.port, address.user, address.password);
  }

  std::mutex m_mutex;
  std::map<std::string, Clock::time_point> m_until;
};

}  // namespace

// OpenSSL's own HMAC loads its providers, which takes longer than a hit.
Digest hmac(std::string_view secret, std::string_view message) {
  constexpr size_t k_block = 64;
  std::string key = secret.size() > k_block ? encode(digest_of(secret)) : std::string(secret);
  key.resize(k_block);
  const auto padded = [&](char pad) {
    std::string block = key;
    for (char& byte : block) byte ^= pad;
    return block;
  };
  return digest_of(padded(0x5c) + encode(digest_of(padded(0x36).append(message))));
}

std::optional<std::string_view> authenticate(std::string_view secret, std::string_view name,
                                             std::string_view stored) {
  if (stored.size() < sizeof(Digest)) return std::nullopt;
  const std::string_view value = stored.substr(sizeof(Digest));
  const Digest expected = hmac(secret, encode(name, value));
  if (CRYPTO_memcmp(expected.data(), stored.data(), expected.size()) != 0) return std::nullopt;
  return value;
}

RedisEntry::RedisEntry(RedisSettings settings, const Digest& key)
    : m_settings(std::move(settings)),
      m_name("hipjit:1:" + to_hex(hmac(m_settings.key, encode(key)))),
      m_lease(m_name + ":lease") {
  Redis::require_support();
  if (per_process<Failures>().is_resting(m_settings.address)) return;
  restart_clock();
  attempt([&] { m_redis.emplace(m_settings.address, m_deadline); });
}

RedisEntry::~RedisEntry() {
  if (stop_keeping_lease()) call({"SET", m_lease, k_alone, "PX", lease_life()});
}

void RedisEntry::restart_clock() { m_deadline = Clock::now() + m_settings.timeout; }

void RedisEntry::attempt(const std::function<void()>& action) {
  try {
    action();
  } catch (const std::exception& error) {
    m_redis.reset();
    per_process<Failures>().add(m_settings.address);
    log::warn("going on without the remote store: {}", error.what());
  }
}

Redis::Answer RedisEntry::call(std::initializer_list<std::string_view> command) {
  Redis::Answer answer{std::nullopt, "no connection"};
  if (!m_redis) return answer;
  attempt([&] { answer = m_redis->call(command, m_deadline); });
  if (m_redis && !answer.error.empty())
    log::warn("the remote store refused {} with {}", *command.begin(), answer.error);
  return answer;
}

bool RedisEntry::offer(const std::function<bool(std::string_view)>& accept) {
  const auto stored = call({"GET", m_name}).value;
  if (!stored) return false;
  // Checking an entry reads files, and that time is not the server's.
  const auto start = Clock::now();
  const auto value = authenticate(m_settings.key, m_name, *stored);
  if (!value) log::warn("ignoring the remote entry {}, which fails authentication", m_name);
  const bool accepted = value && accept(*value);
  m_deadline += Clock::now() - start;
  return accepted;
}

bool RedisEntry::fetch(const std::function<bool(std::string_view)>& accept,
                       const std::stop_token& stop) {
  if (offer(accept)) return true;
  const auto start = Clock::now();
  auto last_renewal = start;
  std::optional<std::string> last_count;
  while (can_publish()) {
    const Redis::Answer taken = call({"SET", m_lease, "0", "NX", "PX", lease_life()});
    if (!taken.error.empty()) return false;
    if (taken.value) {
      // The previous holder may have published since we looked.
      const bool found = offer(accept);
      if (found) call({"DEL", m_lease});
      if (!found && m_redis) keep_lease();
      return found;
    }
    const auto count = call({"GET", m_lease}).value;
    const auto now = Clock::now();
    if (count && std::exchange(last_count, count) != count) last_renewal = now;
    // A lease that nobody renews should have expired, whatever the server says.
    if (count == k_alone || now - last_renewal > k_lease_life + k_renewal ||
        now - start > k_longest_wait) {
      return false;
    }
    throw_if_cancelled(stop);
    std::this_thread::sleep_for(std::clamp<Clock::duration>((now - start) / 8, 4ms, 250ms));
    restart_clock();
    if (offer(accept)) return true;
  }
  return false;
}

void RedisEntry::keep_lease() {
  const auto renew = [this](const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any stopped;
    for (int count = 1;
         !stopped.wait_for(lock, stop, k_renewal, [&] { return stop.stop_requested(); }); ++count) {
      restart_clock();
      call({"SET", m_lease, std::to_string(count), "PX", lease_life()});
    }
  };
  attempt([&] { m_keeper = std::jthread(renew); });
}

bool RedisEntry::stop_keeping_lease() {
  const bool was_held = m_keeper.joinable();
  m_keeper = {};
  restart_clock();
  return was_held;
}

void RedisEntry::publish(std::string_view value) {
  const bool was_held = stop_keeping_lease();
  if (!can_publish()) return;
  const std::string stored = encode(hmac(m_settings.key, encode(m_name, value))).append(value);
  const bool is_stored = call({"SET", m_name, stored, "EX", k_entry_life_seconds}).error.empty();
  if (!was_held) return;
  is_stored ? call({"DEL", m_lease}) : call({"SET", m_lease, k_alone, "PX", lease_life()});
}

}  // namespace hipjit

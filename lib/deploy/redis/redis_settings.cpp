#include "deploy/redis/redis_settings.hpp"

#include <charconv>

#include "support/error.hpp"
#include "support/os/file.hpp"
#include "support/text.hpp"

namespace hipjit {
namespace {

constexpr int k_default_port = 6379;
constexpr std::uint64_t k_longest_timeout_ms = 3'600'000;

[[noreturn]] void fail_malformed(std::string_view how) {
  fail(ErrorKind::invalid_argument,
       "HIPJIT_REMOTE {}; it must be redis://[[user]:password@]host[:port][/database] or "
       "redis+unix://[[user]:password@]/path",
       how);
}

std::optional<unsigned> whole_number(std::string_view digits, int base = 10) {
  unsigned number = 0;
  const char* const end = digits.data() + digits.size();
  const auto [rest, error] = std::from_chars(digits.data(), end, number, base);
  return error == std::errc() && rest == end ? std::optional(number) : std::nullopt;
}

std::string percent_decoded(std::string_view encoded) {
  std::string plain;
  for (size_t i = 0; i < encoded.size(); ++i) {
    const bool is_escape = encoded[i] == '%' && i + 2 < encoded.size();
    const auto byte = is_escape ? whole_number(encoded.substr(i + 1, 2), 16) : std::nullopt;
    plain += byte ? static_cast<char>(*byte) : encoded[i];
    if (byte) i += 2;
  }
  return plain;
}

void take_host_and_port(std::string_view authority, RedisAddress& address) {
  address.port = k_default_port;
  if (const size_t colon = authority.rfind(':');
      colon != std::string_view::npos && !authority.ends_with(']')) {
    const unsigned port = whole_number(authority.substr(colon + 1)).value_or(0);
    if (port == 0 || port > UINT16_MAX) fail_malformed("has a malformed port");
    address.port = static_cast<int>(port);
    authority = authority.substr(0, colon);
  }
  if (authority.starts_with('[') && authority.ends_with(']'))
    authority = authority.substr(1, authority.size() - 2);
  if (authority.empty()) fail_malformed("names no host");
  address.host = authority;
}

/// The variable's value, or the contents of the file that NAME_FILE names.
std::optional<std::string> secret(const Settings& settings, const std::string& name) {
  if (auto value = settings.get(name)) return value;
  const auto path = settings.get(name + "_FILE");
  if (!path) return std::nullopt;
  const auto contents = try_read_file(*path);
  // Not quoted: the secret itself may have been put there by mistake.
  if (!contents) fail_with_errno("cannot read the file that {}_FILE names", name);
  return std::string(trim(without_byte_order_mark(*contents)));
}

}  // namespace

RedisAddress parse_redis_url(std::string_view url) {
  const size_t separator = url.find("://");
  if (separator == std::string_view::npos) fail_malformed("is not a URL");
  const std::string_view scheme = url.substr(0, separator);
  if (has({"rediss", "valkeys"}, scheme)) fail_malformed("asks for TLS, which hipjit lacks");
  const bool is_local = has({"redis+unix", "valkey+unix", "unix"}, scheme);
  if (!is_local && !has({"redis", "valkey"}, scheme)) fail_malformed("has an unknown scheme");

  RedisAddress address;
  std::string_view rest = url.substr(separator + 3);
  if (const size_t at = rest.rfind('@'); at != std::string_view::npos && !rest.starts_with('/')) {
    const std::string_view credentials = rest.substr(0, at);
    const size_t colon = credentials.find(':');
    if (colon != std::string_view::npos)
      address.user = percent_decoded(credentials.substr(0, colon));
    address.password = percent_decoded(credentials.substr(colon + 1));
    rest.remove_prefix(at + 1);
  }
  if (contains(rest, "?")) fail_malformed("has a query");
  if (is_local) {
    if (!rest.starts_with('/')) fail_malformed("has no absolute path");
    address.host = percent_decoded(rest);
    return address;
  }
  const size_t slash = std::min(rest.find('/'), rest.size());
  take_host_and_port(rest.substr(0, slash), address);
  address.database = rest.substr(std::min(slash + 1, rest.size()));
  if (!address.database.empty() && !whole_number(address.database))
    fail_malformed("has a malformed database number");
  return address;
}

std::optional<RedisSettings> RedisSettings::from(const Settings& settings) {
  const auto url = settings.get("HIPJIT_REMOTE");
  if (!url) return std::nullopt;
  RedisSettings redis{parse_redis_url(*url), secret(settings, "HIPJIT_REMOTE_KEY").value_or("")};
  if (redis.key.empty()) {
    fail(ErrorKind::invalid_argument,
         "HIPJIT_REMOTE is set, but its entries get executed, so it needs a secret to authenticate "
         "them: set HIPJIT_REMOTE_KEY or HIPJIT_REMOTE_KEY_FILE, the same on every node");
  }
  if (auto password = secret(settings, "HIPJIT_REMOTE_PASSWORD"))
    redis.address.password = *password;
  redis.read_only = settings.is_on("HIPJIT_REMOTE_READ_ONLY", false);
  if (const auto timeout = settings.quantity("HIPJIT_REMOTE_TIMEOUT_MS"))
    redis.timeout = std::chrono::milliseconds(std::min(*timeout, k_longest_timeout_ms));
  return redis;
}

}  // namespace hipjit

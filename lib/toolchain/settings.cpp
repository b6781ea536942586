#include "toolchain/settings.hpp"

#include <unistd.h>

#include "support/error.hpp"
#include "support/os/environment.hpp"
#include "support/os/file.hpp"

namespace hipjit {

// One block of text, because a snapshot is taken for every cache hit too.
struct Settings::Snapshot {
  std::string text;
  std::vector<size_t> starts;  ///< Of each "NAME=value", which ends in a null character.
  std::string working_directory;
};

Settings Settings::capture() {
  auto snapshot = std::make_shared<Snapshot>();
  for (char* const* entry = environ; entry != nullptr && *entry != nullptr; ++entry) {
    snapshot->starts.push_back(snapshot->text.size());
    snapshot->text.append(*entry).push_back('\0');
  }
  snapshot->working_directory = hipjit::working_directory();
  return Settings(std::move(snapshot));
}

Settings Settings::with(std::string_view name, std::string_view value) const {
  auto snapshot = std::make_shared<Snapshot>(*m_snapshot);
  snapshot->starts.insert(snapshot->starts.begin(), snapshot->text.size());
  snapshot->text.append(name).append("=").append(value).push_back('\0');
  return Settings(std::move(snapshot));
}

std::optional<std::string> Settings::get(std::string_view name) const {
  const std::string_view text = m_snapshot->text;
  for (const size_t start : m_snapshot->starts) {
    const size_t end = start + name.size();
    if (end >= text.size() || text[end] != '=' || !text.substr(start).starts_with(name)) continue;
    if (text[end + 1] == '\0') break;
    return &text[end + 1];
  }
  return std::nullopt;
}

Strings Settings::list(std::string_view name, std::string_view separators) const {
  return split(get(name).value_or(""), separators);
}

std::optional<std::uint64_t> Settings::quantity(std::string_view name) const {
  const auto value = get(name);
  if (!value) return std::nullopt;
  return parse_quantity(*value, std::string(name));
}

bool Settings::is_on(std::string_view name, bool fallback) const {
  const auto value = get(name);
  if (!value) return fallback;
  if (*value == "on" || *value == "1") return true;
  if (*value == "off" || *value == "0") return false;
  fail(ErrorKind::invalid_argument, "{} is '{}', but must be on or off", name, *value);
}

const std::string& Settings::working_directory() const { return m_snapshot->working_directory; }

std::string Settings::absolute(const std::string& path) const {
  return path.starts_with('/') ? path : working_directory() + "/" + path;
}

}  // namespace hipjit

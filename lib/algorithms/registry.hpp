#pragma once

#include <mutex>
#include <shared_mutex>
#include <string>
#include <string_view>
#include <unordered_map>

namespace hipjit {

/// A table from bytes to values that only grows, for any number of threads. Make it with `new` and
/// never delete it, so that calls from static destructors still find their entries.
template <class Value>
class Registry {
 public:
  using Entry = std::pair<const std::string, Value>;

  const Entry* find(std::string_view key) const {
    const std::shared_lock lock(m_mutex);
    const auto found = m_entries.find(key);
    return found == m_entries.end() ? nullptr : &*found;
  }

  /// `make` runs with no lock held. If threads race, the first value is kept.
  template <class Make>
  const Entry& find_or_make(std::string_view key, const Make& make) {
    if (const Entry* found = find(key)) return *found;
    Value value = make();
    const std::unique_lock lock(m_mutex);
    return *m_entries.try_emplace(std::string(key), std::move(value)).first;
  }

 private:
  struct Hash : std::hash<std::string_view> {
    using is_transparent = void;
  };

  mutable std::shared_mutex m_mutex;
  std::unordered_map<std::string, Value, Hash, std::equal_to<>> m_entries;
};

/// The bytes of values that have no padding.
template <class T>
std::string_view bytes_of(const T* values, std::size_t count = 1) {
  static_assert(std::has_unique_object_representations_v<T>);
  return {reinterpret_cast<const char*>(values), count * sizeof(T)};
}

}  // namespace hipjit

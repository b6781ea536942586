// A table for what a long job keeps making more of, such as the kernels of generated operators.
//
// The first entries stay for good in a Registry, so an ordinary program finds them without a lock
// or a reference count. Later ones are dropped when they are the least recently used, but never
// while someone holds them: an entry's address identifies its key for as long as it is held.
#pragma once

#include <list>
#include <memory>
#include <unordered_map>

#include "algorithms/codegen/registry.hpp"

namespace hipjit {

/// For any number of threads. As with a Registry, make it with `new` and never delete it.
template <class Value>
class BoundedRegistry {
 public:
  using Entry = typename Registry<Value>::Entry;
  /// Owns nothing, and has a use_count() of 0, if the entry stays for good.
  using Held = std::shared_ptr<const Entry>;

  /// Keeps `capacity` entries, a quarter of them for good, and more only while they are held.
  explicit BoundedRegistry(std::size_t capacity)
      : m_permanent_room(capacity / 4), m_recent_capacity(capacity - capacity / 4) {}

  Held find(std::string_view key) {
    if (const Entry* const entry = m_permanent.find(key)) return {Held(), entry};
    const std::lock_guard lock(bookkeeping_mutex());
    return find_recent(key);
  }

  /// `make` runs, and values are destroyed, with no lock held. If threads race, the first value is
  /// kept.
  template <class Make>
  Held find_or_make(std::string_view key, const Make& make) {
    Held found = find(key);
    return found ? found : insert(key, make());
  }

 private:
  using Recent = std::list<Held>;

  Held find_recent(std::string_view key) {
    const auto found = m_index.find(key);
    if (found == m_index.end()) return nullptr;
    m_newest_first.splice(m_newest_first.begin(), m_newest_first, found->second);
    return *found->second;
  }

  __attribute__((noinline)) Held insert(std::string_view key, Value&& value) {
    Recent dropped;
    const std::lock_guard lock(bookkeeping_mutex());
    if (const Entry* const entry = m_permanent.find(key)) return {Held(), entry};
    if (m_permanent.size() < m_permanent_room)
      return {Held(), &m_permanent.insert_locked(key, std::move(value))};
    if (Held found = find_recent(key)) return found;

    Held entry = m_newest_first.emplace_front(std::make_shared<const Entry>(key, std::move(value)));
    m_index.emplace(entry->first, m_newest_first.begin());
    // A few looks for each insertion shrink the table again once many held entries are let go.
    for (int looks = 0; looks < 8 && m_index.size() > m_recent_capacity; ++looks) {
      const auto oldest = std::prev(m_newest_first.end());
      const bool is_held = oldest->use_count() > 1;
      if (!is_held) m_index.erase((*oldest)->first);
      Recent& to = is_held ? m_newest_first : dropped;
      to.splice(to.begin(), m_newest_first, oldest);
    }
    return entry;
  }

  const std::size_t m_permanent_room;
  const std::size_t m_recent_capacity;
  Registry<Value> m_permanent;
  Recent m_newest_first;
  std::unordered_map<std::string_view, typename Recent::iterator> m_index;
};

}  // namespace hipjit

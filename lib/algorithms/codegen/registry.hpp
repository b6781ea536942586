#pragma once

#include <atomic>
#include <cstdint>
#include <cstring>
#include <deque>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "support/bookkeeping.hpp"

namespace hipjit {

/// A table from bytes to values that only grows, for any number of threads. Every call of an
/// algorithm looks up several entries, so finding one takes no lock and writes nothing. Make it
/// with `new` and never delete it, so that calls from static destructors still find their entries.
template <class Value>
class Registry {
 public:
  using Entry = std::pair<const std::string, Value>;

  const Entry* find(std::string_view key) const {
    return slot_for(*m_current.load(std::memory_order_acquire), key).second;
  }

  /// `make` runs with no lock held. If threads race, the first value is kept.
  template <class Make>
  const Entry& find_or_make(std::string_view key, const Make& make) {
    const Entry* const found = find(key);
    return found ? *found : insert(key, make());
  }

  /// Both need bookkeeping_mutex() held. The key must be new.
  std::size_t size() const { return m_entries.size(); }
  const Entry& insert_locked(std::string_view key, Value&& value) {
    if (4 * m_entries.size() >= m_tables.back().size()) {
      Slots& larger = m_tables.emplace_back(4 * m_tables.back().size());
      for (const Entry& entry : m_entries) *slot_for(larger, entry.first).first = &entry;
      m_current = &larger;
    }
    const Entry& entry = m_entries.emplace_back(key, std::move(value));
    *slot_for(m_tables.back(), key).first = &entry;
    return entry;
  }

 private:
  using Slot = std::atomic<const Entry*>;
  /// A power of two of them, at most a quarter in use.
  using Slots = std::vector<Slot>;

  /// Keys are mostly words, so this takes a word at a time, and no product waits for another.
  static std::uint64_t hash_of(std::string_view key) {
    constexpr std::uint64_t k_odd = 0x9e3779b97f4a7c15;
    std::uint64_t hash = 0;
    for (std::uint64_t word = 0, factor = k_odd; key.size() >= 8; factor += 2 * k_odd) {
      std::memcpy(&word, key.data(), 8);
      hash += (word ^ word >> 32) * factor;
      key.remove_prefix(8);
    }
    for (const char byte : key) hash = 33 * hash + byte;
    return (hash ^ hash >> 32) * k_odd >> 32;
  }

  /// The key's slot and entry, or the empty slot where it belongs.
  static std::pair<Slot*, const Entry*> slot_for(Slots& slots, std::string_view key) {
    for (std::uint64_t index = hash_of(key);; ++index) {
      Slot& slot = slots[index & (slots.size() - 1)];
      const Entry* const entry = slot.load(std::memory_order_acquire);
      if (!entry || entry->first == key) return {&slot, entry};
    }
  }

  __attribute__((noinline)) const Entry& insert(std::string_view key, Value&& value) {
    const std::lock_guard lock(bookkeeping_mutex());
    if (const Entry* found = find(key)) return *found;
    return insert_locked(key, std::move(value));
  }

  std::deque<Entry> m_entries;
  std::deque<Slots> m_tables;  ///< Readers may still be in the older ones.
  std::atomic<Slots*> m_current = &m_tables.emplace_back(64);
};

/// The bytes of values that have no padding.
template <class T>
std::string_view bytes_of(const T* values, std::size_t count = 1) {
  static_assert(std::has_unique_object_representations_v<T>);
  return {reinterpret_cast<const char*>(values), count * sizeof(T)};
}

}  // namespace hipjit

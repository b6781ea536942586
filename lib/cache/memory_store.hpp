#pragma once

#include <list>
#include <map>
#include <mutex>

#include "cache/entry.hpp"

namespace hipjit {

/// Keeps the most recently used entries, up to a number of bytes. Thread-safe.
class MemoryStore {
 public:
  explicit MemoryStore(size_t capacity) : m_capacity(capacity) {}

  /// The entry as it was stored, or null. get_current() also checks its dependencies.
  std::shared_ptr<const Entry> get(const Digest& key);
  std::shared_ptr<const Entry> get_current(const Digest& key) { return if_current(get(key)); }
  void put(const Digest& key, const std::shared_ptr<const Entry>& entry);

 private:
  struct Slot {
    Digest key;
    std::shared_ptr<const Entry> entry;
    size_t size;
  };

  void erase(std::list<Slot>::iterator slot);

  std::mutex m_mutex;
  std::list<Slot> m_newest_first;
  std::map<Digest, std::list<Slot>::iterator> m_index;
  size_t m_capacity;
  size_t m_size = 0;
};

}  // namespace hipjit

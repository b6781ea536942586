#pragma once

#include <list>
#include <map>
#include <mutex>

#include "cache/store.hpp"

namespace hipjit {

/// Keeps the most recently used entries, up to a number of bytes. Thread-safe.
class MemoryStore : public Store {
 public:
  explicit MemoryStore(size_t capacity) : m_capacity(capacity) {}

  std::shared_ptr<const Entry> get(const Digest& key) override;
  void put(const Digest& key, const std::shared_ptr<const Entry>& entry) override;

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

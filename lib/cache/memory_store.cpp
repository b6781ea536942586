#include "cache/memory_store.hpp"

namespace hipjit {

std::shared_ptr<const Entry> MemoryStore::get(const Digest& key) {
  const std::lock_guard lock(m_mutex);
  const auto found = m_index.find(key);
  if (found == m_index.end()) return nullptr;
  m_newest_first.splice(m_newest_first.begin(), m_newest_first, found->second);
  return found->second->entry;
}

void MemoryStore::put(const Digest& key, const std::shared_ptr<const Entry>& entry) {
  constexpr size_t k_bookkeeping = 256;
  size_t size = k_bookkeeping + entry->value.size();
  for (const Dependency& dependency : entry->dependencies) {
    size += sizeof dependency + dependency.path.size();
  }
  if (size > m_capacity) return;

  const std::lock_guard lock(m_mutex);
  if (const auto found = m_index.find(key); found != m_index.end()) erase(found->second);
  while (m_size + size > m_capacity) erase(std::prev(m_newest_first.end()));
  m_index[key] = m_newest_first.insert(m_newest_first.begin(), {key, entry, size});
  m_size += size;
}

void MemoryStore::erase(std::list<Slot>::iterator slot) {
  m_size -= slot->size;
  m_index.erase(slot->key);
  m_newest_first.erase(slot);
}

}  // namespace hipjit

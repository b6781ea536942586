#pragma once

#include "cache/entry.hpp"

namespace hipjit {

/// A place for entries. A store never fails: what it cannot read is a miss, and what it cannot
/// write is dropped.
class Store {
 public:
  virtual ~Store() = default;

  /// The entry as it was stored, or null. Its dependencies are not checked.
  virtual std::shared_ptr<const Entry> get(const Digest& key) = 0;
  virtual void put(const Digest& key, const std::shared_ptr<const Entry>& entry) = 0;

  /// The entry, if its dependencies hold.
  std::shared_ptr<const Entry> get_current(const Digest& key) {
    auto entry = get(key);
    return entry && first_broken(entry->dependencies) == nullptr ? entry : nullptr;
  }
};

}  // namespace hipjit

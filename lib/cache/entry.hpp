#pragma once

#include <memory>
#include <string>

#include "support/os/dependencies.hpp"

namespace hipjit {

/// A stored result, valid for as long as its dependencies hold.
struct Entry {
  Dependencies dependencies;
  std::string value;

  static auto fields(auto& self) { return std::tie(self.dependencies, self.value); }
};

/// The entry if there is one and its dependencies hold, or else null.
inline std::shared_ptr<const Entry> if_current(std::shared_ptr<const Entry> entry) {
  return entry && first_broken(entry->dependencies) == nullptr ? std::move(entry) : nullptr;
}

/// The stored form of an entry:
///
///   magic     "hipjit\0" and the version, 1
///   checksum  SHA-256 of the rest
///   key       32 bytes, so that a file under the wrong name is no hit
///   entry     as in serialize.hpp
std::string seal(const Digest& key, const Entry& entry);

/// Nothing if the bytes are damaged, of another version, or for another key.
std::optional<Entry> unseal(const Digest& key, std::string_view bytes);

}  // namespace hipjit

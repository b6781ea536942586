// The disk cache, fit for NFS and Lustre:
//
//   <folder>/v1/<2 hex digits>/<62 hex digits>   an entry, published whole
//   <folder>/v1/claims                           empty; see Claim
//   <folder>/v1/usage                            one byte for each block that entries occupy
//
// Writers append to `usage`, so its length estimates the cache's size with no lock and no scan.
// Whoever finds it over the limit trims the cache and sets the length right.
#pragma once

#include "cache/claim.hpp"
#include "cache/entry.hpp"
#include "cache/settings.hpp"

namespace hipjit {

/// It never fails: what it cannot read is a miss, and what it cannot write is dropped.
class DiskStore {
 public:
  struct Usage {
    std::uint64_t entries = 0;
    std::uint64_t bytes = 0;
  };

  /// An entry whose dependencies hold, or else the claim to make it.
  struct Lookup {
    std::shared_ptr<const Entry> entry;
    Claim claim;
  };

  explicit DiskStore(CacheSettings settings);

  /// Why the cache is not used; empty if it is.
  const std::string& problem() const { return m_problem; }

  /// The entry as it was stored, or null. get_current() also checks its dependencies.
  std::shared_ptr<const Entry> get(const Digest& key);
  std::shared_ptr<const Entry> get_current(const Digest& key) { return if_current(get(key)); }
  void put(const Digest& key, const std::shared_ptr<const Entry>& entry);

  /// Waits, for a bounded time, if another process is making the entry.
  Lookup get_or_claim(const Digest& key, const std::stop_token& stop = {});

  Usage usage() const;

  /// Removes the least recently used entries until at most `bytes` remain, and abandoned files.
  Usage trim(std::uint64_t bytes);

 private:
  std::string path_of(const Digest& key) const;
  std::string find_problem() const;
  bool make_folder_for(const std::string& path);
  void account_for(std::uint64_t bytes);

  CacheSettings m_settings;
  std::string m_root;
  std::string m_problem;
  bool m_exists = false;
};

}  // namespace hipjit

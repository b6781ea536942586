// The disk cache, fit for NFS and Lustre:
//
//   <folder>/v1/<2 hex digits>/<62 hex digits>   an entry, published by rename
//   <folder>/v1/usage                            one byte for each block that entries occupy
//
// Writers append to `usage`, so its length estimates the cache's size with no lock and no scan.
// Whoever finds it over the limit trims the cache and sets the length right.
#pragma once

#include <stop_token>

#include "cache/settings.hpp"
#include "cache/store.hpp"
#include "support/file.hpp"

namespace hipjit {

class DiskStore : public Store {
 public:
  struct Usage {
    std::uint64_t entries = 0;
    std::uint64_t bytes = 0;
  };

  /// Tells other processes that this one is making an entry. It only saves work: a holder that dies
  /// releases it at once, and where locks fail everyone proceeds.
  class Claim {
   public:
    Claim() = default;
    Claim(Descriptor file, std::string path) : m_file(std::move(file)), m_path(std::move(path)) {}
    Claim(Claim&&) = default;
    ~Claim();

   private:
    Descriptor m_file;
    std::string m_path;
  };

  explicit DiskStore(CacheSettings settings);

  /// Why the cache is not used; empty if it is.
  const std::string& problem() const { return m_problem; }

  std::shared_ptr<const Entry> get(const Digest& key) override;
  void put(const Digest& key, const std::shared_ptr<const Entry>& entry) override;

  /// Waits, for a bounded time, until no other process holds the claim. Look again afterwards.
  Claim claim(const Digest& key, const std::stop_token& stop = {});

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

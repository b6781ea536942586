#pragma once

#include <sys/types.h>

#include <memory>
#include <stop_token>

#include "support/digest.hpp"
#include "support/os/file.hpp"

namespace hipjit {

/// Tells other processes that this one is making an entry, by locking one byte of a file that they
/// share. It only saves work: where locks fail everyone proceeds. A holder that dies releases it at
/// once, and leaves nothing behind.
class Claim {
 public:
  Claim() = default;

  /// Waits, for a bounded time, until no other process holds the claim.
  Claim(const std::string& lock_file, const Digest& key, const std::stop_token& stop);

  Claim(Claim&&) = default;
  ~Claim();

 private:
  bool set_lock(short type) const;

  std::shared_ptr<const Descriptor> m_file;
  off_t m_byte = 0;
};

}  // namespace hipjit

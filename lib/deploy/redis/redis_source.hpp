#pragma once

#include "deploy/portable.hpp"
#include "deploy/redis/remote_store.hpp"

namespace hipjit {

/// A job's result in the remote store. One key holds a few results, for different headers.
class RemoteResult {
 public:
  RemoteResult(RemoteSettings settings, const Job& job);

  /// Nothing if this process should compile, and then publish.
  std::optional<Reply> fetch(const std::stop_token& stop);
  void publish(const Reply& reply);

 private:
  const Job& m_job;
  Layout m_layout;
  RemoteSlot m_slot;
  std::vector<PortableEntry> m_others;  ///< Those that did not suit this machine.
};

}  // namespace hipjit

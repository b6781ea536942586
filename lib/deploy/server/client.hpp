// Using the server that HIPJIT_SERVER names. Where there is none, or it fails, these find nothing.
#pragma once

#include <stop_token>

#include "cache/store.hpp"
#include "deploy/server/protocol.hpp"

namespace hipjit {

bool server_answers();
std::optional<Served> compile_on_server(const Job& job, const std::stop_token& stop);

/// The server's memory, which spares a new process from probing its toolchain.
class ServerStore : public Store {
 public:
  std::shared_ptr<const Entry> get(const Digest& key) override;
  void put(const Digest& key, const std::shared_ptr<const Entry>& entry) override;
};

}  // namespace hipjit

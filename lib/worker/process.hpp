#pragma once

#include <sys/types.h>

#include <stop_token>

#include "support/embedded.hpp"
#include "support/os/file.hpp"
#include "support/text.hpp"
#include "worker/channel.hpp"

namespace hipjit {

/// The library's end of a worker. The worker is not our child, so the host's wait() and SIGCHLD
/// handling never meet it; it ends when this end closes.
class WorkerProcess {
 public:
  WorkerProcess(const EmbeddedFile& program, const Strings& environment);
  WorkerProcess(const WorkerProcess&) = delete;
  WorkerProcess& operator=(const WorkerProcess&) = delete;
  ~WorkerProcess();

  /// Sends a job and waits for the answer. A stop request ends the worker.
  Received exchange(std::string_view job, const std::stop_token& stop);

 private:
  /// The host may have closed the descriptor, and its number may now be another file's.
  bool owns_socket() const;

  Descriptor m_socket;
  std::pair<dev_t, ino_t> m_socket_identity;
};

}  // namespace hipjit

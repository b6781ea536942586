// The library's end of one worker. Compilers crash, leak and bring their own LLVM, so they never
// run in the application. A worker is not the application's child either, so that its wait() and
// SIGCHLD handling never meet one. The worker ends when this end closes.
#pragma once

#include <sys/types.h>

#include <stop_token>

#include "support/os/file.hpp"
#include "support/text.hpp"
#include "worker/channel.hpp"

namespace hipjit {

class WorkerProcess {
 public:
  WorkerProcess(const Descriptor& resident_library, const Strings& environment);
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

#pragma once

#include <condition_variable>
#include <list>
#include <memory>
#include <mutex>

#include "worker/process.hpp"
#include "worker/protocol.hpp"

namespace hipjit {

/// HIPJIT_JOBS, or the usable cores up to 8.
unsigned worker_limit();

/// The fastest engine that suits the toolchain, unless HIPJIT_ENGINE asks for another.
EngineKind choose_engine(const Toolchain& toolchain);

/// Gives the job the variables that its engine may read, so that it need not run in our worker.
void add_environment(Job& job);

/// Starts workers as threads need them and replaces those that die.
class WorkerPool {
 public:
  /// A crash of the compiler gives a failed reply with the worker's log.
  Reply run(Job job, const std::stop_token& stop);

 private:
  /// Workers are interchangeable only within a kind.
  struct Slot {
    std::string kind;
    std::unique_ptr<WorkerProcess> worker;
  };
  class Lease;

  std::mutex m_mutex;
  std::condition_variable_any m_freed;
  std::list<Slot> m_idle;  ///< Most recently used first.
  unsigned m_busy = 0;
};

}  // namespace hipjit

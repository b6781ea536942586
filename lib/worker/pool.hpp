// Runs jobs in worker processes, as many at a time as HIPJIT_JOBS allows. A worker is kept for
// later jobs of its kind, since it is its warmth that makes a small compile quick. Nothing that a
// job leaves in it changes a later job's result, and one that has died is replaced.
#pragma once

#include <condition_variable>
#include <list>
#include <memory>
#include <mutex>

#include "toolchain/settings.hpp"
#include "worker/process.hpp"
#include "worker/protocol.hpp"

namespace hipjit {

/// HIPJIT_JOBS, or the usable cores up to 8.
unsigned worker_limit(const Settings& settings = Settings::capture());

/// The fastest engine that suits the toolchain, unless HIPJIT_ENGINE asks for another.
EngineKind choose_engine(const Toolchain& toolchain,
                         const Settings& settings = Settings::capture());

/// Gives the job the variables that its engine may read, so that it need not run in our worker.
void add_environment(Job& job, const Settings& settings = Settings::capture());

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

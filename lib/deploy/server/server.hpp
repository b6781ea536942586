// What `hipjit serve` does with a connection. One server compiles for all of a user's processes on
// a node, so that they share warm workers and each distinct request is compiled once.
#pragma once

#include <atomic>
#include <map>

#include "cache/memory_store.hpp"
#include "deploy/server/protocol.hpp"
#include "worker/pool.hpp"

namespace hipjit {

/// Answers the calls of a node's processes from one pool of workers. Thread-safe.
class Server {
 public:
  /// Reads one call and answers it.
  void serve(const Descriptor& client);

  /// Compiles the job and throws the result away, leaving a worker ready for others like it.
  Reply warm_up(Job job);

  std::atomic<std::uint64_t> compiles = 0;
  std::atomic<std::uint64_t> shared = 0;  ///< Calls answered with another's compile.

 private:
  struct SharedCompile;

  std::optional<Served> compile(Job job, bool may_share, int client);
  void run(SharedCompile& work, Job job, const Digest& key);

  WorkerPool m_pool;
  MemoryStore m_results{size_t{64} << 20};
  MemoryStore m_toolchains{size_t{1} << 20};
  std::mutex m_mutex;
  std::map<Digest, std::shared_ptr<SharedCompile>> m_under_way;
};

}  // namespace hipjit

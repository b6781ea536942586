#include "compile/compiler.hpp"

#include <set>

#include "cache/disk_store.hpp"
#include "cache/memory_store.hpp"
#include "compile/keys.hpp"
#include "compile/options.hpp"
#include "compile/toolchains.hpp"
#include "compile/worker_pool.hpp"
#include "support/cancellation.hpp"
#include "support/environment.hpp"
#include "support/log.hpp"
#include "support/per_process.hpp"
#include "support/serialize.hpp"

namespace hipjit {
namespace {

constexpr size_t k_memory_cache_bytes = size_t{4} << 20;
constexpr size_t k_most_source_bytes = size_t{256} << 20;

struct Compiler {
  MemoryStore memory{k_memory_cache_bytes};
  WorkerPool pool;
  std::mutex mutex;
  std::condition_variable_any finished;
  std::set<Digest> in_flight;
};

/// Lets one thread at a time work on a key; the others then find its result.
class Turn {
 public:
  Turn(Compiler& compiler, const Digest& key, const std::stop_token& stop)
      : m_compiler(compiler), m_key(key) {
    std::unique_lock lock(compiler.mutex);
    compiler.finished.wait(lock, stop, [&] { return !compiler.in_flight.contains(key); });
    throw_if_cancelled(stop);
    compiler.in_flight.insert(key);
  }
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;

  ~Turn() {
    const std::lock_guard lock(m_compiler.mutex);
    m_compiler.in_flight.erase(m_key);
    m_compiler.finished.notify_all();
  }

 private:
  Compiler& m_compiler;
  Digest m_key;
};

Compilation to_compilation(Artifact artifact, const Dependencies& dependencies, Origin origin) {
  Compilation compilation{std::make_shared<const Artifact>(std::move(artifact)), origin};
  for (const Dependency& dependency : dependencies) {
    if (dependency.kind == Dependency::Kind::contents)
      compilation.files_read.push_back(dependency.path);
  }
  return compilation;
}

Compilation to_compilation(Reply reply) {
  return to_compilation(std::move(reply.artifact), reply.dependencies, Origin::engine);
}

Compilation to_compilation(const Entry& entry, Origin origin) {
  return to_compilation(decode<Artifact>(entry.value), entry.dependencies, origin);
}

size_t source_bytes(const Request& request) {
  size_t bytes = request.source.size();
  for (const NamedText& header : request.headers) bytes += header.text.size();
  return bytes;
}

Job make_job(const Request& request) {
  Job job{request};
  add_options_from_environment(job.request);
  job.cache = CacheSettings::from_environment();
  job.toolchain = toolchain_for(platform_of(request.target), job.cache);
  job.engine = choose_engine(job.toolchain);
  job.working_directory = working_directory();
  job.limits.seconds = environment_quantity("HIPJIT_TIME_LIMIT").value_or(job.limits.seconds);
  job.limits.memory_bytes =
      environment_quantity("HIPJIT_MEMORY_LIMIT").value_or(job.limits.memory_bytes);
  return job;
}

Compilation compile_through_cache(Compiler& compiler, Job job, const std::stop_token& stop) {
  const Digest key = digest_of(encode(request_digest(job.request), environment_digest(job)));
  if (const auto entry = compiler.memory.get_current(key))
    return to_compilation(*entry, Origin::memory);
  const Turn turn(compiler, key, stop);
  if (const auto entry = compiler.memory.get_current(key))
    return to_compilation(*entry, Origin::memory);

  DiskStore disk(job.cache);
  auto entry = disk.get_current(key);
  const DiskStore::Claim claim = entry ? DiskStore::Claim() : disk.claim(key, stop);
  if (!entry) entry = disk.get_current(key);
  if (entry) {
    compiler.memory.put(key, entry);
    return to_compilation(*entry, Origin::disk);
  }

  Reply reply = compiler.pool.run(std::move(job), stop);
  if (reply.cacheable) {
    entry = std::make_shared<const Entry>(Entry{reply.dependencies, encode(reply.artifact)});
    compiler.memory.put(key, entry);
    disk.put(key, entry);
  }
  return to_compilation(std::move(reply));
}

}  // namespace

Compilation compile_request(const Request& request, const std::stop_token& stop) {
  if (source_bytes(request) > k_most_source_bytes) {
    return to_compilation(
        failed_reply(text("error: the source and its supplied headers exceed the limit of {} MiB\n",
                          k_most_source_bytes >> 20)));
  }
  auto& compiler = per_process<Compiler>();
  Job job = make_job(request);
  const bool cached = job.cache.enabled;
  Compilation compilation = cached ? compile_through_cache(compiler, std::move(job), stop)
                                   : to_compilation(compiler.pool.run(std::move(job), stop));
  constexpr const char* k_origins[] = {"compiled", "memory hit", "disk hit"};
  log::info("{}: '{}' for {}", k_origins[static_cast<int>(compilation.origin)], request.name,
            request.target);
  return compilation;
}

}  // namespace hipjit

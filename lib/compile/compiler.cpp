#include "compile/compiler.hpp"

#include <set>

#include "cache/disk_store.hpp"
#include "cache/memory_store.hpp"
#include "compile/keys.hpp"
#include "compile/options.hpp"
#include "compile/toolchains.hpp"
#include "deploy/bundles/bundled.hpp"
#include "deploy/recordings/journal.hpp"
#include "deploy/redis/remote.hpp"
#include "deploy/server/client.hpp"
#include "support/cancellation.hpp"
#include "support/log.hpp"
#include "support/per_process.hpp"
#include "support/serialize.hpp"
#include "worker/pool.hpp"

namespace hipjit {
namespace {

using Interceptor = std::function<Compilation(const Request&, const Provenance&)>;
const Interceptor* installed_interceptor = nullptr;

constexpr size_t k_memory_cache_bytes = size_t{4} << 20;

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

Compilation to_compilation(Artifact artifact, std::shared_ptr<const Dependencies> dependencies,
                           Origin origin) {
  Strings files_read;
  for (const Dependency& dependency : *dependencies) {
    if (dependency.kind == Dependency::Kind::contents) files_read.push_back(dependency.path);
  }
  return {std::make_shared<const Artifact>(std::move(artifact)), origin, std::move(files_read),
          std::move(dependencies)};
}

Compilation to_compilation(Reply reply, Origin origin) {
  return to_compilation(std::move(reply.artifact),
                        std::make_shared<const Dependencies>(std::move(reply.dependencies)),
                        origin);
}

Compilation to_compilation(const std::shared_ptr<const Entry>& entry, Origin origin) {
  return to_compilation(decode<Artifact>(entry->value), {entry, &entry->dependencies}, origin);
}

size_t input_bytes(const Request& request) {
  size_t bytes = request.source.size();
  for (const NamedText& header : request.headers) bytes += header.text.size();
  for (const NamedText& input : request.link_inputs) bytes += input.text.size();
  return bytes;
}

struct Outcome {
  Reply reply;
  Origin origin;
};

Outcome run(Compiler& compiler, Job& job, const std::stop_token& stop) {
  add_environment(job);
  auto served = compile_on_server(job, stop);
  Outcome outcome{served ? std::move(served->reply) : compiler.pool.run(job, stop),
                  served && served->was_shared ? Origin::server : Origin::engine};
  // A toolchain that was replaced meanwhile may have made the result from parts of both.
  const auto now = toolchain_if_any(job.request.target.platform());
  if (!now || now->fingerprint != job.toolchain.fingerprint) outcome.reply.cacheable = false;
  return outcome;
}

Outcome fetch_or_run(Compiler& compiler, Job& job, const std::stop_token& stop) {
  auto settings = RemoteSettings::from_environment();
  if (!settings) return run(compiler, job, stop);
  RemoteResult remote(std::move(*settings), job);
  if (auto reply = remote.fetch(stop)) return {std::move(*reply), Origin::remote};
  Outcome outcome = run(compiler, job, stop);
  remote.publish(outcome.reply);
  return outcome;
}

Compilation compile_through_cache(Compiler& compiler, Job& job, const std::stop_token& stop) {
  const Digest key = cache_key(job);
  if (const auto entry = compiler.memory.get_current(key))
    return to_compilation(entry, Origin::memory);
  const Turn turn(compiler, key, stop);
  if (const auto entry = compiler.memory.get_current(key))
    return to_compilation(entry, Origin::memory);

  DiskStore disk(job.cache);
  auto [entry, claim] = disk.get_or_claim(key, stop);
  if (entry) {
    compiler.memory.put(key, entry);
    return to_compilation(entry, Origin::disk);
  }

  auto [reply, origin] = fetch_or_run(compiler, job, stop);
  if (reply.cacheable) {
    entry = std::make_shared<const Entry>(Entry{reply.dependencies, encode(reply.artifact)});
    compiler.memory.put(key, entry);
    disk.put(key, entry);
  }
  return to_compilation(std::move(reply), origin);
}

/// The job's toolchain must be set.
Compilation compile(Job& job, const std::stop_token& stop) {
  if (input_bytes(job.request) > k_most_request_bytes) {
    const char* what = job.request.link_inputs.empty() ? "the source and its supplied headers"
                                                       : "the link's inputs";
    return to_compilation(failed_reply(format("error: {} exceed the limit of {} MiB\n", what,
                                              k_most_request_bytes >> 20)),
                          Origin::engine);
  }
  auto& compiler = per_process<Compiler>();
  if (job.cache.enabled) return compile_through_cache(compiler, job, stop);
  auto [reply, origin] = run(compiler, job, stop);
  return to_compilation(std::move(reply), origin);
}

Compilation find_or_compile(Job& job, Author author, const std::stop_token& stop) {
  BundleSearch bundles(job.request, author);
  std::optional<Reply> bundled = bundles.find();
  if (bundled && bundled->artifact.succeeded)
    return to_compilation(std::move(*bundled), Origin::bundle);
  try {
    complete_job(job);
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::toolchain) throw;
    // A bundled failure stands only where no compiler can give a second opinion.
    if (bundled) return to_compilation(std::move(*bundled), Origin::bundle);
    throw Error(error.kind(), error.what() + bundles.explain_miss());
  }
  return compile(job, stop);
}

Compilation logged(const Request& request, Compilation compilation) {
  log::info("{}: '{}' for {}", describe(compilation.origin), request.name, request.target);
  return compilation;
}

}  // namespace

std::string_view describe(Origin origin) {
  constexpr std::string_view k_words[] = {"compiled",   "memory hit", "disk hit",
                                          "bundle hit", "server hit", "remote hit"};
  return k_words[static_cast<int>(origin)];
}

Compilation compile_request(const Request& request, const std::stop_token& stop,
                            const Provenance& provenance) {
  if (installed_interceptor != nullptr) return (*installed_interceptor)(request, provenance);
  JournalEntry journal;
  Job job{request};
  add_options_from_environment(job.request);
  Compilation compilation = find_or_compile(job, provenance.author, stop);
  journal.finish(job, provenance, compilation);
  return logged(request, std::move(compilation));
}

Compilation compile_exactly(const Request& request, const std::stop_token& stop) {
  Job job{request};
  complete_job(job);
  return logged(request, compile(job, stop));
}

void intercept_requests(Interceptor interceptor) {
  delete installed_interceptor;
  installed_interceptor = interceptor ? new Interceptor(std::move(interceptor)) : nullptr;
}

}  // namespace hipjit

#include "deploy/redis/redis_source.hpp"

#include "compile/embedded.hpp"
#include "deploy/movable_result.hpp"
#include "deploy/redis/redis_entry.hpp"
#include "support/log.hpp"
#include "support/os/environment.hpp"
#include "support/os/file.hpp"
#include "support/serialize.hpp"

namespace hipjit {
namespace {

using Kind = Dependency::Kind;

/// One key holds the results for a few versions of the headers, such as one for each branch.
constexpr size_t k_most_results_per_key = 4;

/// Records what is at the path now; the recorder notices if that is not what was expected.
void check(const Dependency& expected, DependencyRecorder& recorder) {
  if (expected.kind == Kind::contents) {
    if (!recorder.read(expected.path)) recorder.mark_incomplete();
  } else if (recorder.look_up(expected.path) != expected.kind) {
    recorder.mark_incomplete();
  }
  recorder.add(expected);
}

/// The entry's dependencies on this machine, if they hold.
std::optional<Dependencies> verify(const MovableResult& entry, const SearchPath& here) {
  if (!can_move(entry, here)) return std::nullopt;
  // Where the maker's toolchain had no include folder of its own, ours may shadow the system's.
  const std::string& ours = here.folders.back().absolute;
  const bool may_shadow = !ours.empty() && ours != entry.folders.back().absolute;
  DependencyRecorder recorder;
  for (const MovableDependency& movable : entry.dependencies) {
    Dependency dependency = moved(movable, here);
    check(dependency, recorder);
    if (may_shadow && dependency.kind == Kind::contents &&
        dependency.path.starts_with(k_system_include_folder)) {
      dependency.path.replace(0, k_system_include_folder.size(), ours);
      if (recorder.look_up(dependency.path) != Kind::absent) check(dependency, recorder);
    }
    if (!recorder.complete()) {
      log::debug("a remote entry does not suit '{}'", dependency.path);
      return std::nullopt;
    }
  }
  return recorder.list();
}

/// Of the request and the toolchain, wherever the two keep their files.
Digest key_of(const Job& job) {
  Encoder key;
  key.put(encode(movable_digest(job.request, embedded_headers().digest), embedded_workers().digest,
                 job.engine, job.toolchain.fingerprint, job.takes_shortcuts));
  if (job.request.target.is_cpu()) key.put(processor_features());
  return digest_of(key.take());
}

/// Nothing if the result depends on what no other machine can check.
std::optional<MovableResult> for_others(const Request& request, const SearchPath& search_path,
                                        const Compilation& compilation) {
  Strings headers;
  for (const Dependency& dependency : *compilation.dependencies) {
    if (dependency.kind == Kind::pinned) return std::nullopt;
    if (dependency.kind != Kind::contents || !search_path.is_applications(dependency.path))
      continue;
    headers.push_back(try_read_file(dependency.path).value_or(""));
    if (digest_of(headers.back()) != dependency.digest) return std::nullopt;
  }
  return make_movable(request, search_path, *compilation.artifact, *compilation.dependencies,
                      {headers.begin(), headers.end()});
}

}  // namespace

Compilation RedisSource::answer(Query& query, const Sources& later) {
  const Job& job = query.job;
  auto settings = job.cache.enabled ? RedisSettings::from(query.settings) : std::nullopt;
  if (!settings) return later.ask(query);

  const SearchPath here(job.request, job.working_directory, &job.toolchain);
  RedisEntry entry(std::move(*settings), key_of(job));
  std::vector<MovableResult> results;
  Reply reply;
  const auto accept = [&](std::string_view value) {
    results = decode<std::vector<MovableResult>>(value);
    for (MovableResult& result : results) {
      auto dependencies = verify(result, here);
      if (!dependencies) continue;
      reply = {moved_artifact(std::move(result), here), std::move(*dependencies), true};
      return true;
    }
    return false;
  };
  if (entry.fetch(accept, query.stop)) return Compilation::of(std::move(reply), Origin::remote);

  Compilation compilation = later.ask(query);
  if (!compilation.is_cacheable) return compilation;
  if (auto result = for_others(job.request, here, compilation)) {
    results.insert(results.begin(), std::move(*result));
    results.resize(std::min(results.size(), k_most_results_per_key));
    entry.publish(encode(results));
  }
  return compilation;
}

}  // namespace hipjit

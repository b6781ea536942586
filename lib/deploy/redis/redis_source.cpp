#include "deploy/redis/remote.hpp"

#include "compile/keys.hpp"
#include "support/log.hpp"
#include "support/os/file.hpp"
#include "support/serialize.hpp"

namespace hipjit {
namespace {

using Kind = Dependency::Kind;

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
std::optional<Dependencies> verify(const PortableEntry& entry, const Layout& here) {
  if (!can_move(entry, here)) return std::nullopt;
  // Where the maker's toolchain had no include folder of its own, ours may shadow the system's.
  const std::string& ours = here.folders.back().absolute;
  const bool may_shadow = !ours.empty() && ours != entry.folders.back().absolute;
  DependencyRecorder recorder;
  for (const PortableDependency& portable : entry.dependencies) {
    Dependency dependency = placed(portable, here);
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

}  // namespace

RemoteResult::RemoteResult(RemoteSettings settings, const Job& job)
    : m_job(job),
      m_layout(job.request, job.working_directory, &job.toolchain),
      m_slot(std::move(settings), remote_key(job)) {}

std::optional<Reply> RemoteResult::fetch(const std::stop_token& stop) {
  std::optional<Reply> reply;
  m_slot.fetch(
      [&](std::string_view value) {
        m_others = decode<std::vector<PortableEntry>>(value);
        for (PortableEntry& entry : m_others) {
          auto dependencies = verify(entry, m_layout);
          if (!dependencies) continue;
          reply = {placed_artifact(std::move(entry), m_layout), std::move(*dependencies), true};
          return true;
        }
        return false;
      },
      stop);
  return reply;
}

void RemoteResult::publish(const Reply& reply) {
  if (!reply.cacheable) return;
  Strings headers;
  for (const Dependency& dependency : reply.dependencies) {
    if (dependency.kind == Kind::pinned) return;
    if (dependency.kind != Kind::contents || !m_layout.is_applications(dependency.path)) continue;
    headers.push_back(try_read_file(dependency.path).value_or(""));
    if (digest_of(headers.back()) != dependency.digest) return;
  }
  m_others.insert(m_others.begin(),
                  make_portable(m_job.request, m_layout, reply.artifact, reply.dependencies,
                                {headers.begin(), headers.end()}));
  m_others.resize(std::min(m_others.size(), k_most_results_per_key));
  m_slot.publish(encode(m_others));
}

}  // namespace hipjit

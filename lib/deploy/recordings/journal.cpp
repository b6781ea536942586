#include "deploy/recordings/journal.hpp"

#include <fcntl.h>

#include <filesystem>
#include <mutex>
#include <set>

#include "compile/options.hpp"
#include "deploy/file_format.hpp"
#include "deploy/portable.hpp"
#include "support/log.hpp"
#include "support/os/environment.hpp"
#include "support/os/file.hpp"
#include "support/per_process.hpp"

namespace hipjit {
namespace {

using Kind = Dependency::Kind;

constexpr FileFormat k_event_format{"event", 1};

class Recorded {
 public:
  bool is_new(const Digest& digest) {
    const std::lock_guard lock(m_mutex);
    return m_digests.insert(digest).second;
  }

 private:
  std::mutex m_mutex;
  std::set<Digest> m_digests;
};

RecordedRequest describe_request(const Job& job, const Provenance& provenance,
                                 const Compilation& compilation) {
  const Artifact& artifact = *compilation.artifact;
  RecordedRequest recorded{job.request, provenance.author, working_directory()};
  recorded.succeeded = artifact.succeeded;
  if (provenance.author == Author::program) {
    recorded.request = *provenance.program;
    add_options_from_environment(recorded.request);
  } else {
    recorded.output = digest_of(artifact.code);
  }
  const Layout layout(job.request, recorded.directory, &job.toolchain);
  for (const Dependency& dependency : *compilation.dependencies) {
    if ((dependency.kind == Kind::contents || dependency.kind == Kind::absent) &&
        layout.is_applications(dependency.path)) {
      recorded.files.push_back({dependency.path, dependency.kind, dependency.digest});
    }
  }
  return recorded;
}

}  // namespace

std::vector<JournalEvent> read_journal(std::string_view bytes) {
  std::vector<JournalEvent> events;
  // A process that is killed in mid-write leaves part of an event, so each is found by its magic.
  const std::string magic = k_event_format.magic();
  for (size_t at = bytes.find(magic); at != std::string_view::npos; at = bytes.find(magic, at)) {
    at += magic.size();
    try {
      const auto sealed = Decoder(bytes.substr(at)).next<std::string_view>();
      events.push_back(decode<JournalEvent>(k_event_format.unseal(sealed)));
      at += sealed.size();
      if (events.back().origin > Origin::remote) events.pop_back();
    } catch (const Error&) {
      continue;
    }
  }
  return events;
}

JournalEntry::JournalEntry() {
  const auto path = environment(k_journal_variable);
  if (!path) return;
  // On another node, or after `hipjit run` has ended, the path may lead to anyone's file.
  std::error_code error;
  const std::string file = std::filesystem::read_symlink(*path, error);
  if (!file.starts_with(format("/memfd:{}", k_counting_journal))) return;
  m_path = *path;
  m_records = contains(file, k_recording_journal);
  m_start = std::chrono::steady_clock::now();
}

void JournalEntry::finish(const Job& job, const Provenance& provenance,
                          const Compilation& compilation) {
  if (m_path.empty()) return;
  m_event.origin = compilation.origin;
  m_event.succeeded = compilation.artifact->succeeded;
  m_event.nanoseconds = (std::chrono::steady_clock::now() - m_start) / std::chrono::nanoseconds(1);
  if (!m_records) return;

  RecordedRequest recorded = describe_request(job, provenance, compilation);
  auto& known = per_process<Recorded>();
  if (!known.is_new(digest_of(encode(recorded)))) return;
  for (const RecordedFile& file : recorded.files) {
    if (file.kind != Kind::contents || !known.is_new(file.digest)) continue;
    std::string contents = try_read_file(file.path).value_or("");
    if (digest_of(contents) == file.digest) {
      m_event.news.headers.push_back(std::move(contents));
    } else {
      m_event.problem = format("'{}' is missing, or changed while it was in use", file.path);
    }
  }
  m_event.news.requests.push_back(std::move(recorded));
}

JournalEntry::~JournalEntry() {
  if (m_path.empty()) return;
  const Descriptor file(open(m_path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
  const std::string bytes = k_event_format.magic() + encode(k_event_format.seal(encode(m_event)));
  if (!file || !write_all(file.get(), bytes)) log::warn("cannot report to hipjit run");
}

}  // namespace hipjit

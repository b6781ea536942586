#include "engines/tracing/file_trace.hpp"

#include <cstring>
#include <set>

#include "engines/virtual_files.hpp"
#include "support/text.hpp"

namespace hipjit {
namespace {

// The toolchain's own parts are tracked with the toolchain, and scratch files are no inputs.
bool is_input(std::string_view path) {
  for (const std::string_view folder : {"/proc/", "/sys/", "/dev/"}) {
    if (path.starts_with(folder) && !path.starts_with("/dev/shm/")) return false;
  }
  return !path.empty() && !path.starts_with(k_virtual_root) && !path.ends_with(".bc") &&
         !contains(path, "/comgr-");
}

}  // namespace

void replay_trace(std::string_view trace, DependencyRecorder& recorder) {
  using Event = TraceRecord::Event;
  bool started = false;
  std::set<std::string> created;
  std::set<std::string> read;
  for (TraceRecord record; trace.size() >= sizeof record;) {
    std::memcpy(&record, trace.data(), sizeof record);
    const std::string path(trace.substr(sizeof record, record.path_size));
    trace.remove_prefix(sizeof record + path.size());
    started = started || record.event == Event::started;
    if (record.event == Event::created) created.insert(path);
    if (!is_input(path) || created.contains(path)) continue;

    // Each access is recorded as it was then and as it is now; the recorder notices a difference.
    if (record.event == Event::missed) {
      recorder.add_missing(path);
    } else if (record.event == Event::opened) {
      if (read.insert(path).second && !recorder.read(path)) recorder.mark_incomplete();
      recorder.add({path, Dependency::Kind::contents, record.digest});
    } else if (recorder.look_up(path) == Dependency::Kind::absent) {
      recorder.mark_incomplete();
    }
  }
  if (!started) recorder.mark_incomplete();
}

}  // namespace hipjit

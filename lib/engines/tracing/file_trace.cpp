#include "engines/tracing/file_trace.hpp"

#include <linux/magic.h>
#include <sys/vfs.h>

#include <cstring>
#include <filesystem>
#include <set>

#include "engines/virtual_files.hpp"
#include "support/text.hpp"

namespace hipjit {
namespace {

namespace fs = std::filesystem;
using Event = TraceRecord::Event;

/// Whether the kernel makes up what is at `path`, or would if it were there.
bool is_machine_state(fs::path path) {
  std::error_code ignored;
  if (fs::is_character_file(path, ignored)) return true;
  struct statfs system{};
  while (statfs(path.c_str(), &system) != 0 && path.has_relative_path()) path = path.parent_path();
  return system.f_type == PROC_SUPER_MAGIC || system.f_type == SYSFS_MAGIC ||
         system.f_type == CGROUP_SUPER_MAGIC || system.f_type == CGROUP2_SUPER_MAGIC;
}

bool lies_in(const std::string& path, const std::string& folder) {
  return !folder.empty() && path.starts_with(folder) &&
         (path.size() == folder.size() || path[folder.size()] == '/') &&
         (fs::path(path) / "")
             .lexically_normal()
             .native()
             .starts_with((fs::path(folder) / "").lexically_normal().native());
}

bool is_known(const std::string& path, Event event, const KnownFiles& known) {
  const bool was_sought_in_memory =
      event == Event::missed && (path + "/").starts_with(k_virtual_root);
  return path.empty() || was_sought_in_memory || lies_in(path, known.own_folder) ||
         known.is_device_library(path) || (known.machine_state && is_machine_state(path));
}

// The file is recorded as it is now, which must be as the compiler found it.
void add_contents(const std::string& path, const TraceRecord& record, bool is_first_time,
                  DependencyRecorder& recorder) {
  if (is_first_time && (is_machine_state(path) || !recorder.read(path))) recorder.mark_incomplete();
  const auto now = stamp_of(path);
  if (!now || now->inode != record.inode || now->changed_ns != record.changed_ns)
    recorder.mark_incomplete();
  if (record.digest) recorder.add({path, Dependency::Kind::contents, *record.digest});
}

}  // namespace

bool KnownFiles::is_device_library(const std::string& path) const {
  return !device_libraries.empty() && path.ends_with(".bc") &&
         fs::path(path).remove_filename() == fs::path(device_libraries) / "";
}

void replay_trace(std::string_view trace, DependencyRecorder& recorder, const KnownFiles& known) {
  bool started = false;
  std::set<std::string> created;
  std::set<std::string> read;
  for (TraceRecord record; trace.size() >= sizeof record;) {
    std::memcpy(static_cast<void*>(&record), trace.data(), sizeof record);
    const std::string path(trace.substr(sizeof record, record.path_size));
    trace.remove_prefix(sizeof record + path.size());
    started = started || record.event == Event::started;
    if (record.event == Event::created) created.insert(path);
    if (created.contains(path) || is_known(path, record.event, known)) continue;

    if (record.event == Event::missed) {
      recorder.add_missing(path);
    } else if (record.event == Event::opened) {
      add_contents(path, record, read.insert(path).second, recorder);
    } else if (recorder.look_up(path) == Dependency::Kind::absent) {
      recorder.mark_incomplete();
    }
  }
  if (!started) recorder.mark_incomplete();
}

}  // namespace hipjit

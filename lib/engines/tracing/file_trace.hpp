// Learns what a compiler reads and fails to find, by standing in for the C library's open and stat
// (file_hooks.cpp). Dependency files will not do, since they omit failed lookups. Nor will Clang's
// own file system layer, which the assembler's `.include` and several options go around.
//
// No file is left out for its name. Only those in KnownFiles are, and what the compile created.
#pragma once

#include <string_view>

#include "support/os/dependencies.hpp"

namespace hipjit {

/// Where a tool that has the hooks preloaded appends its records.
constexpr int k_trace_descriptor = 4;

struct TraceRecord {
  enum class Event : std::uint8_t { started, missed, looked, opened, created };

  Event event = Event::started;
  /// These three tell an `opened` file's state at that moment. The digest is there only if the
  /// file was so new that a further edit might have left its change time as it was.
  std::uint64_t inode = 0;
  std::int64_t changed_ns = 0;
  std::optional<Digest> digest;
  std::uint32_t path_size = 0;  ///< The path follows the record.
};

/// Traces this process's own calls into `descriptor`; -1 stops.
void trace_into(int descriptor);

/// Keeps the calling thread out of the trace for as long as it lives.
class Untraced {
 public:
  Untraced();
  Untraced(const Untraced&) = delete;
  Untraced& operator=(const Untraced&) = delete;
  ~Untraced();
};

/// Files that a result's key already accounts for.
struct KnownFiles {
  std::string own_folder;        ///< Holds only what hipjit or the compiler has put there.
  std::string device_libraries;  ///< The bitcode in this folder is in the toolchain's fingerprint.
  /// A vendor's library looks the machine over as it starts, through devices, /proc and /sys.
  /// Clang does not, so if it reads such a file then the source has asked it to.
  bool machine_state = false;

  bool is_device_library(const std::string& path) const;
};

/// Adds a trace's files to `recorder`, which is incomplete if tracing never started.
void replay_trace(std::string_view trace, DependencyRecorder& recorder, const KnownFiles& known);

}  // namespace hipjit

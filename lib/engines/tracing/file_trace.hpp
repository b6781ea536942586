// Learns what a compiler that is not ours reads and fails to find, by standing in for the C
// library's open and stat (file_hooks.cpp). Dependency files will not do: they omit failed lookups.
#pragma once

#include <string_view>

#include "support/os/dependencies.hpp"

namespace hipjit {

/// Where a tool that has the hooks preloaded appends its records.
constexpr int k_trace_descriptor = 4;

struct TraceRecord {
  enum class Event : std::uint8_t { started, missed, looked, opened, created };

  Event event = Event::started;
  Digest digest{};              ///< For `opened`: the contents at that moment.
  std::uint32_t path_size = 0;  ///< The path follows the record.
};

/// Traces this process's own calls into `descriptor`; -1 stops.
void trace_into(int descriptor);

/// Adds a trace's files to `recorder`, which is incomplete if tracing never started.
void replay_trace(std::string_view trace, DependencyRecorder& recorder);

}  // namespace hipjit

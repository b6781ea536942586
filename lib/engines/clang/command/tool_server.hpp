// Keeps a stock clang or ld.lld executable warm. Starting one takes longer than a small compile:
// it links some 200 MB of libraries, registers thousands of options, and then faults its code in.
//
// A preloaded library (tool_server.cpp) takes the place of the executable's main():
//
//   worker --socket--> server   stays as main() would have found the process, and only forks
//                      `- runner   does the work, and may crash or exit as it likes
//
// LLVM's executables export their symbols for plugins. If the runner finds the tool's own entry
// point among them it calls that for request after request, as AMD's comgr does with the libraries.
// If not, it calls main() and ends, and the server forks another. A mangled name spells out the
// parameters, so a function whose parameters have changed is not found.
#pragma once

#include <cstdint>

namespace hipjit {

/// As the last argument, this makes the executable a server. Requests take its place.
constexpr const char* k_serve_argument = "--hipjit-serve";

/// The server's descriptors, beside k_trace_descriptor.
enum ServerDescriptor : std::uint8_t {
  k_server_socket = 3,  ///< A byte starts a request, and ToolEvents answer it.
  /// The request: the working directory and then the arguments, each followed by a zero byte.
  k_server_request = 5,
  /// These become its standard streams. An executable that ignores the preloaded library never
  /// sees them, so its complaint about k_serve_argument is in nobody's log.
  k_server_output = 6,
  k_server_log = 7,
};

/// A request is answered by `began`, then `ended`.
struct ToolEvent {
  enum class Kind : std::uint8_t { began, ended };

  Kind kind = Kind::began;
  int value = 0;  ///< The runner's process ID, or its status as wait() gives one.
};

}  // namespace hipjit

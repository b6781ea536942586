// The worker's end of clang or ld.lld: a warm server (tool_server.hpp), or a new process each time.
// Either writes to the worker's standard output and error, and leaves a trace of its files.
#pragma once

#include <sys/types.h>

#include "engines/clang/clang_tools.hpp"

namespace hipjit {

/// A path by which the worker's children can open one of its descriptors.
std::string path_for_children(const Descriptor& file);
std::string folder_for_children();

class Tool {
 public:
  /// `preloaded` is the library of tool_server.cpp and file_hooks.cpp.
  Tool(std::string program, const Descriptor& preloaded);
  Tool(const Tool&) = delete;
  Tool& operator=(const Tool&) = delete;
  ~Tool();

  /// Starts the server if it is not running, and does not wait for it.
  void warm_up();

  /// Uses a new process if the executable cannot be made a server, as a static one cannot.
  ToolResult run_warm(const Strings& arguments);
  ToolResult run_new(const Strings& arguments);

  /// What the last run read and sought.
  const std::string& trace() const { return m_last_trace; }

 private:
  /// The runner's status; nothing if the server did not take the request up.
  std::optional<int> ask_server(const Strings& arguments);
  void stop_server();
  ToolResult finish(int status);

  std::string m_program;
  Strings m_environment;
  Descriptor m_trace = memory_file("trace");
  Descriptor m_request = memory_file("request");
  std::string m_last_trace;
  Descriptor m_socket;
  pid_t m_server = 0;
  bool m_can_serve = true;
};

}  // namespace hipjit

#include "engines/clang/command/tool.hpp"

#include <sys/socket.h>
#include <sys/wait.h>

#include <csignal>
#include <cstring>

#include "engines/clang/command/tool_server.hpp"
#include "engines/tracing/file_trace.hpp"
#include "support/error.hpp"
#include "support/os/process.hpp"
#include "worker/watchdog.hpp"

namespace hipjit {
namespace {

std::string response_file(const Strings& arguments) {
  std::string contents;
  for (const std::string& argument : arguments) {
    contents += '"' + replace_all(replace_all(argument, "\\", "\\\\"), "\"", "\\\"") + "\"\n";
  }
  return contents;
}

std::optional<int> receive(const Descriptor& socket, ToolEvent::Kind expected) {
  ToolEvent event;
  const ssize_t size = TEMP_FAILURE_RETRY(recv(socket.get(), &event, sizeof event, 0));
  return size == sizeof event && event.kind == expected ? std::optional(event.value) : std::nullopt;
}

}  // namespace

std::string folder_for_children() { return format("/proc/{}/fd", getpid()); }

std::string path_for_children(const Descriptor& file) {
  return format("{}/{}", folder_for_children(), file.get());
}

Tool::Tool(std::string program, const Descriptor& preloaded)
    : m_program(std::move(program)),
      m_environment{"LD_PRELOAD=" + path_for_children(preloaded), "LLVM_DISABLE_SYMBOLIZATION=1"} {}

Tool::~Tool() { stop_server(); }

void Tool::warm_up() {
  if (m_socket || !m_can_serve) return;
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
    fail_with_errno("cannot create a socket for '{}'", m_program);
  Descriptor ours(ends[0]);
  const Descriptor theirs(ends[1]);
  const Descriptor unread = memory_file("unread");
  m_server = spawn({{m_program, k_serve_argument},
                    m_environment,
                    {{unread.get(), STDERR_FILENO},
                     {theirs.get(), k_server_socket},
                     {m_trace.get(), k_trace_descriptor},
                     {m_request.get(), k_server_request},
                     {STDOUT_FILENO, k_server_output},
                     {STDERR_FILENO, k_server_log}}});
  m_socket = std::move(ours);
}

void Tool::stop_server() {
  if (!m_socket) return;
  m_socket = {};
  kill(m_server, SIGKILL);
  wait_for(m_server);
}

std::optional<int> Tool::ask_server(const Strings& arguments) {
  warm_up();
  std::string request = working_directory() + '\0';
  for (const std::string& argument : arguments) request += argument + '\0';
  take_contents(m_request.get());
  if (!write_all(m_request.get(), request)) fail_with_errno("cannot pass on a tool's arguments");
  send(m_socket.get(), "", 1, MSG_NOSIGNAL);
  const auto runner = receive(m_socket, ToolEvent::Kind::began);
  if (!runner) return std::nullopt;
  watch_tool(*runner);
  return receive(m_socket, ToolEvent::Kind::ended).value_or(SIGKILL);
}

ToolResult Tool::run_warm(const Strings& arguments) {
  // The first server may have been killed while it was idle.
  for (int attempt = 0; m_can_serve && attempt < 2; ++attempt) {
    if (const auto status = ask_server(arguments)) return finish(*status);
    stop_server();
    collect_result(false);
  }
  m_can_serve = false;
  return run_new(arguments);
}

ToolResult Tool::run_new(const Strings& arguments) {
  const Descriptor file = memory_file("arguments", response_file(arguments));
  const pid_t process =
      spawn({{m_program, "@" + path_for_children(file)},
             m_environment,
             {{STDOUT_FILENO, STDOUT_FILENO}, {m_trace.get(), k_trace_descriptor}}});
  watch_tool(process);
  return finish(wait_for(process).value_or(SIGKILL));
}

ToolResult Tool::finish(int status) {
  watch_tool(0);
  m_last_trace = take_contents(m_trace.get());
  ToolResult result = collect_result(status == 0);
  if (WIFSIGNALED(status)) {
    // Killed from outside: ending without a word has the library try again.
    if (WTERMSIG(status) == SIGKILL) kill(0, SIGKILL);
    result.log += format("error: the compiler crashed ({})\n", strsignal(WTERMSIG(status)));
  }
  return result;
}

}  // namespace hipjit

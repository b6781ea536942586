// This runs inside clang and ld.lld, never in the worker.
#include "engines/clang/command/tool_server.hpp"

#include <dlfcn.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <optional>
#include <string>
#include <vector>

#include "engines/tracing/file_trace.hpp"

namespace hipjit {
namespace {

using Main = int(int, char**, char**);
using Arguments = std::vector<char*>;

// As for a worker: a runner that has grown gives its memory back by ending.
constexpr long k_retire_above_kilobytes = 280 << 10;

Main* g_main = nullptr;

template <class Function>
Function* exported(const char* symbol) {
  return reinterpret_cast<Function*>(dlsym(RTLD_DEFAULT, symbol));
}

/// The functions of LLVM that a runner calls, with the parameters that their symbols spell.
class EntryPoints {
 public:
  /// The tool's exit code; nothing if it lacks an entry point for these arguments.
  std::optional<int> run(const Arguments& arguments) const {
    if (m_reset_options == nullptr || m_outs == nullptr || m_errs == nullptr ||
        m_set_buffer == nullptr)
      return std::nullopt;
    // Unbuffered, or the end of one request's output would open the next one's.
    m_set_buffer(m_outs(), nullptr, 0, 0);
    if (m_cc1 != nullptr && arguments.size() > 1 && std::strcmp(arguments[1], "-cc1") == 0) {
      m_reset_options();
      return m_cc1({&arguments[2], arguments.size() - 2}, arguments[0],
                   reinterpret_cast<void*>(m_cc1));
    }
    if (m_link == nullptr || m_destroy_linker == nullptr) return std::nullopt;
    const bool linked = m_link({arguments.data(), arguments.size()}, m_outs(), m_errs(),
                               /*exitEarly=*/false, /*disableOutput=*/false);
    // After an error LLD is not fit to run again.
    if (!linked) _exit(1);
    m_destroy_linker();
    return 0;
  }

 private:
  struct ArrayRef {
    const char* const* data;
    size_t size;
  };
  struct Stream;
  using Cc1 = int(ArrayRef, const char*, void*);
  using Link = bool(ArrayRef, Stream*, Stream*, bool, bool);
  using SetBuffer = void(Stream*, char*, size_t, int);

  Cc1* m_cc1 = exported<Cc1>("_Z8cc1_mainN4llvm8ArrayRefIPKcEES2_Pv");
  Link* m_link = exported<Link>("_ZN3lld3elf4linkEN4llvm8ArrayRefIPKcEERNS1_11raw_ostreamES7_bb");
  void (*m_destroy_linker)() = exported<void()>("_ZN3lld19CommonLinkerContext7destroyEv");
  void (*m_reset_options)() = exported<void()>("_ZN4llvm2cl25ResetAllOptionOccurrencesEv");
  Stream* (*m_outs)() = exported<Stream*()>("_ZN4llvm4outsEv");
  Stream* (*m_errs)() = exported<Stream*()>("_ZN4llvm4errsEv");
  SetBuffer* m_set_buffer =
      exported<SetBuffer>("_ZN4llvm11raw_ostream16SetBufferAndModeEPcmNS0_10BufferKindE");
};

void tell(ToolEvent::Kind kind, int value) {
  const ToolEvent event{kind, value};
  if (send(k_server_socket, &event, sizeof event, MSG_NOSIGNAL) < 0) raise(SIGKILL);
}

std::string next_request() {
  char signal = 0;
  if (TEMP_FAILURE_RETRY(read(k_server_socket, &signal, 1)) <= 0) raise(SIGKILL);
  tell(ToolEvent::Kind::began, getpid());
  std::string request(lseek(k_server_request, 0, SEEK_END), '\0');
  if (pread(k_server_request, request.data(), request.size(), 0) != std::ssize(request))
    std::abort();
  return request;
}

bool has_grown() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss > k_retire_above_kilobytes;
}

/// `command` is what precedes each request's arguments.
[[noreturn]] void run_requests(const Arguments& command) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  const EntryPoints entry_points;
  while (true) {
    std::string request = next_request();
    if (chdir(request.c_str()) != 0 && chdir("/") != 0) std::abort();
    Arguments arguments = command;
    for (size_t at = request.find('\0') + 1; at < request.size(); at = request.find('\0', at) + 1)
      arguments.push_back(&request[at]);

    trace_into(k_trace_descriptor);
    const std::optional<int> code = entry_points.run(arguments);
    if (!code) {
      arguments.push_back(nullptr);
      std::exit(g_main(static_cast<int>(arguments.size() - 1), arguments.data(), environ));
    }
    trace_into(-1);
    std::fflush(nullptr);
    if (has_grown()) _exit(*code);
    tell(ToolEvent::Kind::ended, W_EXITCODE(*code, 0));
  }
}

int hooked_main(int count, char** arguments, char** variables) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (count < 2 || std::strcmp(arguments[count - 1], k_serve_argument) != 0) {
    trace_into(k_trace_descriptor);
    return g_main(count, arguments, variables);
  }
  dup2(k_server_output, STDOUT_FILENO);
  dup2(k_server_log, STDERR_FILENO);
  for (pid_t runner = fork(); runner >= 0; runner = fork()) {
    if (runner == 0) run_requests({arguments, arguments + count - 1});
    int status = 0;
    if (TEMP_FAILURE_RETRY(waitpid(runner, &status, 0)) < 0) break;
    tell(ToolEvent::Kind::ended, status);
  }
  _exit(1);
}

}  // namespace
}  // namespace hipjit

// The C library calls main() from here, once every library has been set up.
// NOLINTNEXTLINE(bugprone-reserved-identifier): it stands in for the C library's function.
extern "C" __attribute__((visibility("default"))) int __libc_start_main(hipjit::Main* main,
                                                                        int count, char** arguments,
                                                                        void* init, void* fini,
                                                                        void* loader_fini,
                                                                        void* stack_end) {
  hipjit::g_main = main;
  return reinterpret_cast<decltype(&__libc_start_main)>(dlsym(RTLD_NEXT, "__libc_start_main"))(
      hipjit::hooked_main, count, arguments, init, fini, loader_fini, stack_end);
}

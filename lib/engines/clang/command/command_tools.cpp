// Clang and LLD as executables. Loading one takes longer than a small compile, so the next is
// always started ahead of need, and waits on an empty response file that is a pipe.
#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <nlohmann/json.hpp>

#include "engines/clang/clang_tools.hpp"
#include "engines/tracing/file_trace.hpp"
#include "support/embedded.hpp"
#include "support/error.hpp"
#include "support/os/file.hpp"
#include "support/os/process.hpp"
#include "worker/watchdog.hpp"

namespace hipjit {

const EmbeddedFiles& embedded_tracer();

namespace {

constexpr int k_gate_descriptor = 3;

std::string path_for_children(const Descriptor& file) {
  return format("/proc/{}/fd/{}", getpid(), file.get());
}

std::string response_file(const Strings& arguments) {
  std::string contents;
  for (const std::string& argument : arguments) {
    contents += '"' + replace_all(replace_all(argument, "\\", "\\\\"), "\"", "\\\"") + "\"\n";
  }
  return contents;
}

/// A started tool that has not yet been told what to do.
class WaitingTool {
 public:
  WaitingTool(const std::string& program, const Strings& environment)
      : m_trace(memory_file("trace")), m_directory(working_directory()) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) fail_with_errno("cannot create a pipe");
    const Descriptor reading(ends[0]);
    m_gate = Descriptor(ends[1]);
    // The arguments are in a second file, since LLD reads each twice.
    m_process = spawn({{program, format("@/proc/self/fd/{}", k_gate_descriptor),
                        "@" + path_for_children(m_arguments)},
                       environment,
                       {{STDOUT_FILENO, STDOUT_FILENO},
                        {reading.get(), k_gate_descriptor},
                        {m_trace.get(), k_trace_descriptor}}});
  }
  WaitingTool(const WaitingTool&) = delete;
  WaitingTool& operator=(const WaitingTool&) = delete;

  ~WaitingTool() {
    if (!m_gate) return;
    kill(m_process, SIGKILL);
    wait_for(m_process);
  }

  bool is_usable() const {
    siginfo_t ended{};
    waitid(P_PID, m_process, &ended, WEXITED | WNOHANG | WNOWAIT);
    return ended.si_pid == 0 && m_directory == working_directory();
  }

  void begin(const Strings& arguments) {
    watch_tool(m_process);
    write_all(m_arguments.get(), response_file(arguments));
    m_gate = {};
  }

  ToolResult finish() const {
    const int status = wait_for(m_process).value_or(-1);
    watch_tool(0);
    ToolResult result = collect_result(status == 0);
    if (WIFSIGNALED(status)) {
      // Killed from outside: ending without a word has the library try again.
      if (WTERMSIG(status) == SIGKILL) kill(0, SIGKILL);
      result.log += format("error: the compiler crashed ({})\n", strsignal(WTERMSIG(status)));
    }
    return result;
  }

  int trace() const { return m_trace.get(); }

 private:
  Descriptor m_trace;
  Descriptor m_arguments = memory_file("arguments");
  Descriptor m_gate;
  std::string m_directory;
  pid_t m_process = 0;
};

class Tool {
 public:
  Tool(std::string program, Strings environment)
      : m_program(std::move(program)), m_environment(std::move(environment)) {}

  void prepare() {
    if (!m_next || !m_next->is_usable())
      m_next = std::make_unique<WaitingTool>(m_program, m_environment);
  }

  ToolResult run(const Strings& arguments, DependencyRecorder* recorder) {
    prepare();
    const std::unique_ptr<WaitingTool> current = std::move(m_next);
    current->begin(arguments);
    prepare();
    ToolResult result = current->finish();
    if (recorder != nullptr) replay_trace(take_contents(current->trace()), *recorder);
    return result;
  }

 private:
  std::string m_program;
  Strings m_environment;
  std::unique_ptr<WaitingTool> m_next;
};

/// Virtual files as in-memory files, with the overlay that shows them to Clang under their paths.
class Overlay {
 public:
  void update(const VirtualFiles& files) {
    std::erase_if(m_copies, [&](const auto& copy) { return !files.files().contains(copy.first); });
    auto roots = nlohmann::json::array();
    for (const auto& [path, contents] : files.files()) {
      // Precompiled headers are megabytes, and seldom change between calls.
      Copy& copy = m_copies[path];
      if (!copy.file || copy.contents != contents)
        copy = {std::string(contents), memory_file("file", contents)};
      roots.push_back(
          {{"type", "file"}, {"name", path}, {"external-contents", path_for_children(copy.file)}});
    }
    const nlohmann::json overlay = {
        {"version", 0}, {"use-external-names", false}, {"roots", roots}};
    m_description = memory_file("overlay", overlay.dump());
  }

  Strings arguments() const { return {"-ivfsoverlay", path_for_children(m_description)}; }

 private:
  struct Copy {
    std::string contents;
    Descriptor file;
  };

  std::map<std::string, Copy> m_copies;
  Descriptor m_description;
};

class CommandTools : public ClangTools {
 public:
  explicit CommandTools(const Toolchain& toolchain)
      : m_tracer(memory_file("tracer", embedded_tracer().files[0].contents)),
        m_clang(toolchain.clang, environment()),
        m_linker(toolchain.linker, environment()) {
    if (toolchain.linker.empty()) {
      fail(ErrorKind::toolchain, "there is no ld.lld beside '{}' or on PATH; install lld",
           toolchain.clang);
    }
    m_clang.prepare();
    m_linker.prepare();
  }

  DriverOutput run_driver(const Strings& command) override { return ask_driver({command}); }

  void set_permanent_files(const VirtualFiles& files) override { m_permanent.update(files); }

  ToolResult run_frontend(const FrontendCall& call, DependencyRecorder& recorder) override {
    m_changing.update(*call.files);
    Strings arguments = {"-cc1", "-disable-free"};
    append(arguments, m_permanent.arguments());
    append(arguments, m_changing.arguments());
    append(arguments, call.arguments);
    return m_clang.run(arguments, &recorder);
  }

  ToolResult run_linker(const Strings& inputs, const Strings& arguments) override {
    std::vector<Descriptor> files;
    Strings paths;
    for (const std::string& input : inputs)
      paths.push_back(path_for_children(files.emplace_back(memory_file("object", input))));
    Strings all = paths;
    append(all, arguments);
    append(all, {"--threads=1", "-o", "-"});
    return with_numbered_inputs(m_linker.run(all, nullptr), paths);
  }

 private:
  Strings environment() const {
    return {"LD_PRELOAD=" + path_for_children(m_tracer), "LLVM_DISABLE_SYMBOLIZATION=1"};
  }

  Descriptor m_tracer;
  Tool m_clang;
  Tool m_linker;
  Overlay m_permanent;
  Overlay m_changing;
};

}  // namespace

std::unique_ptr<ClangTools> make_command_tools(const Toolchain& toolchain) {
  return std::make_unique<CommandTools>(toolchain);
}

}  // namespace hipjit

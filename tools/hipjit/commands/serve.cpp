#include <poll.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <thread>

#include "compile/toolchains.hpp"
#include "deploy/default_compiler.hpp"
#include "deploy/server/client.hpp"
#include "deploy/server/server.hpp"
#include "specialisations.hpp"
#include "support/error.hpp"
#include "support/log.hpp"
#include "support/os/environment.hpp"

namespace hipjit::cli {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::string_view k_examples = R"(  export HIPJIT_SERVER=/tmp/hipjit-$USER.sock
  hipjit serve --arch gfx90a --jobs 8 --idle-exit 600 &
  mpirun -n 8 ./app
)";

Descriptor new_socket() {
  Descriptor made(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
  if (!made) fail_with_errno("cannot create a socket");
  return made;
}

/// The socket's path never exists without a server listening, unless that server was killed.
class Listener {
 public:
  explicit Listener(std::string path) : m_path(std::move(path)) {
    const std::string temporary =
        std::filesystem::path(m_path).replace_filename(format(".hipjit-{}", getpid()));
    unlink(temporary.c_str());
    const mode_t mask = umask(0177);
    const bool is_bound = bind_to(m_socket.get(), temporary);
    umask(mask);
    if (!is_bound) fail_with_errno("cannot create the socket '{}'", m_path);
    try {
      if (listen(m_socket.get(), SOMAXCONN) != 0) fail_with_errno("cannot listen");
      if (link(temporary.c_str(), m_path.c_str()) != 0) replace_dead_socket(temporary);
    } catch (const Error&) {
      unlink(temporary.c_str());
      throw;
    }
    unlink(temporary.c_str());
    m_inode = inode();
  }
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;

  ~Listener() {
    if (inode() == m_inode) unlink(m_path.c_str());
  }

  int get() const { return m_socket.get(); }

 private:
  std::uint64_t inode() const { return stamp_of(m_path).value_or(Stamp{}).inode; }

  bool has_listener() const {
    const Descriptor probe = new_socket();
    set_timeout(probe.get(), k_server_heartbeat);
    return connect_to(probe.get(), m_path) || errno != ECONNREFUSED;
  }

  void replace_dead_socket(const std::string& with) const {
    if (errno != EEXIST) fail_with_errno("cannot create the socket '{}'", m_path);
    if (!std::filesystem::is_socket(std::filesystem::symlink_status(m_path)))
      fail(ErrorKind::invalid_argument, "'{}' exists, and is not a socket", m_path);
    // A server that was killed while it started a worker lives on in that child for a moment.
    constexpr int k_tries = 20;
    for (int tries = 1; has_listener(); ++tries) {
      if (tries == k_tries)
        fail(ErrorKind::invalid_argument, "a server is already listening at '{}'", m_path);
      std::this_thread::sleep_for(std::chrono::milliseconds(50));
    }
    if (rename(with.c_str(), m_path.c_str()) != 0) fail_with_errno("cannot replace '{}'", m_path);
  }

  std::string m_path;
  Descriptor m_socket = new_socket();
  std::uint64_t m_inode = 0;
};

/// Readable once the server is asked to stop. Call it before any thread starts.
Descriptor stop_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGINT, SIGTERM}) sigaddset(&signals, signal);
  // Under nohup a hangup stays ignored.
  struct sigaction hangup{};
  sigaction(SIGHUP, nullptr, &hangup);
  if (hangup.sa_handler != SIG_IGN) sigaddset(&signals, SIGHUP);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  return Descriptor(signalfd(-1, &signals, SFD_CLOEXEC));
}

void allow_many_clients() {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

std::string socket_path(const cxxopts::ParseResult& parsed) {
  if (parsed.count("socket") > 0) return parsed["socket"].as<std::string>();
  return environment("HIPJIT_SERVER")
      .value_or(
          format("{}/hipjit-{}.sock", environment("XDG_RUNTIME_DIR").value_or("/tmp"), geteuid()));
}

/// With no GPU to ask, any target will do to probe the toolchain and start a worker.
Strings targets_to_warm(const Strings& named) {
  try {
    return targets_or_default(named);
  } catch (const Error&) {
    if (!named.empty()) throw;
    return {"gfx90a"};
  }
}

/// A target with no toolchain here is no error: clients bring their own.
void warm_up(Server& server, const Strings& named) {
  try {
    for (const std::string& target : targets_to_warm(named)) {
      // Past the disk cache, so that the probe's answer reaches this server, as a client's does.
      const Settings settings = Settings::capture();
      toolchain_for(target, settings, {.enabled = false}, sharing_through_server(settings));
      Job job{{.source = "extern \"C\" __global__ void warm(float* p) { p[threadIdx.x] *= 2; }",
               .name = "warm.hip",
               .target = target}};
      complete_job(job, settings);
      add_environment(job);
      const Reply reply = server.warm_up(job);
      if (!reply.artifact.succeeded) fail(ErrorKind::compilation, "{}", reply.artifact.log);
    }
  } catch (const Error& error) {
    if (!named.empty()) print_error(format("hipjit: cannot warm up: {}\n", error.what()));
  }
}

struct Activity {
  std::atomic<int> clients = 0;
  std::atomic<Clock::time_point> latest = Clock::now();
};

void accept_client(int listener, Server& server, Activity& activity) {
  Descriptor client(accept4(listener, nullptr, nullptr, SOCK_CLOEXEC));
  if (!client) return std::this_thread::sleep_for(std::chrono::milliseconds(10));
  activity.latest = Clock::now();
  const auto serve = [&](const Descriptor& own) {
    ++activity.clients;
    try {
      server.serve(own);
    } catch (const std::exception& error) {
      log::warn("dropping a client: {}", error.what());
    }
    activity.latest = Clock::now();
    --activity.clients;
  };
  try {
    std::thread(serve, std::move(client)).detach();
  } catch (const std::system_error& error) {
    log::warn("dropping a client: {}", error.what());
  }
}

}  // namespace

int run_serve(const Arguments& arguments) {
  cxxopts::Options options("hipjit serve",
                           "Keep warm compilers for this user's processes on this node, which find "
                           "them through HIPJIT_SERVER.\nRuns until it is interrupted.");
  auto add = options.add_options();
  add("socket", "Where to listen (default: HIPJIT_SERVER, or in XDG_RUNTIME_DIR or /tmp)",
      cxxopts::value<std::string>(), "PATH");
  add("j,jobs", "Compiles at once, for all clients together (default: HIPJIT_JOBS)",
      cxxopts::value<std::string>(), "N");
  add("a,arch", "Targets to be ready for (default: the current GPU, or HIPJIT_ARCH)",
      cxxopts::value<Strings>(), "LIST");
  add("idle-exit", "Exit after this long with no client", cxxopts::value<unsigned>(), "SECONDS");
  add("json", "Report as JSON, one line when ready and one at the end");
  const auto parsed = parse(options, arguments, k_examples);
  if (!parsed) return 0;
  apply_jobs_option(*parsed);
  const unsigned jobs = worker_limit();
  const std::string path = std::filesystem::absolute(socket_path(*parsed));
  setenv("HIPJIT_SERVER", path.c_str(), 1);
  const auto idle_limit = parsed->count("idle-exit") > 0
                              ? std::chrono::seconds((*parsed)["idle-exit"].as<unsigned>())
                              : Clock::duration::max();
  // Nobody may be reading any more, which must not stop the server.
  const auto say = [as_json = parsed->count("json") > 0](const nlohmann::ordered_json& report,
                                                         const std::string& line) {
    const auto json = report.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
    write_all(STDOUT_FILENO, (as_json ? json : line) + "\n");
  };

  std::signal(SIGPIPE, SIG_IGN);
  allow_many_clients();
  const Descriptor signals = stop_signals();
  Server server;
  Activity activity;
  std::optional<Listener> listener(path);
  std::thread([&] {
    warm_up(server, listed(*parsed, "arch"));
    activity.latest = Clock::now();
    say({{"socket", path}, {"jobs", jobs}},
        format("ready: HIPJIT_SERVER={} with {} jobs", path, jobs));
  }).detach();

  while (activity.clients > 0 || Clock::now() - activity.latest.load() < idle_limit) {
    std::array<pollfd, 2> watched{{{listener->get(), POLLIN}, {signals.get(), POLLIN}}};
    poll(watched.data(), watched.size(), 1000);
    if (watched[1].revents != 0) break;
    if (watched[0].revents != 0) accept_client(listener->get(), server, activity);
  }
  listener.reset();
  const std::uint64_t compiles = server.compiles;
  const std::uint64_t shared = server.shared;
  say({{"compiles", compiles}, {"shared", shared}},
      format("stopped after {} compiles, which {} more requests shared", compiles, shared));
  // Threads may still be serving. Their clients compile for themselves, and the workers follow us.
  _exit(0);
}

}  // namespace hipjit::cli

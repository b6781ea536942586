// hipjit-bench-deploy [bundle] [server] [remote] [files] [job]
//
// Each time is that of a new process, from before it opens the hipRTC library until it has code.
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstdio>
#include <filesystem>
#include <thread>

#include "compile/embedded.hpp"
#include "compile/toolchains.hpp"
#include "deploy/bundles/bundle_keys.hpp"
#include "deploy/default_compiler.hpp"
#include "support/os/process.hpp"
#include "support/rtc_client.hpp"
#include "support/serialize.hpp"

namespace hipjit {
namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;

constexpr int k_runs = 21;

Request kernel(const std::string& number, const Strings& options = {}) {
  return {.source =
              format("{}extern \"C\" __global__ void saxpy(float a, float* x, float* y, int n) {{\n"
                     "  int i = blockIdx.x * blockDim.x + threadIdx.x;\n"
                     "  if (i < n) y[i] = a * x[i] + y[i] + {};\n}}\n",
                     options.empty() ? "" : "#include <own.h>\n", number),
          .name = "saxpy.hip",
          .options = options,
          .target = "gfx90a"};
}

double milliseconds_since(Clock::time_point start) {
  return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
}

/// LIBRARY FIRST COUNT OPTION...
int run_client(const Strings& words) {
  const auto start = Clock::now();
  const RtcClient client(words.at(0));
  for (int i = 0; i < std::stoi(words.at(2)); ++i) {
    const Request request =
        kernel(std::to_string(std::stoi(words[1]) + i), {words.begin() + 3, words.end()});
    if (!client.compile(request).succeeded) return 1;
  }
  std::printf("%f\n", milliseconds_since(start));
  return 0;
}

Strings client(int first, int count = 1, const std::string& library = HIPJIT_DROP_IN) {
  return {fs::read_symlink("/proc/self/exe"), "client", library, std::to_string(first),
          std::to_string(count)};
}

using Trial = std::function<Command(int run)>;

/// Runs them in turn, and prints the medians.
void compare(const std::vector<std::pair<const char*, Trial>>& trials) {
  std::vector<std::vector<double>> times(trials.size());
  for (int run = 0; run <= k_runs; ++run) {
    for (size_t i = 0; i < trials.size(); ++i) {
      const double time = std::stod(output_of(trials[i].second(run)));
      if (run > 0) times[i].push_back(time);
    }
  }
  for (size_t i = 0; i < trials.size(); ++i) {
    std::ranges::sort(times[i]);
    std::printf("%-60s%9.2f ms\n", trials[i].first, times[i][k_runs / 2]);
  }
}

Command disk_hit(int /*run*/) { return {client(0)}; }

class Daemon {
 public:
  Daemon(const Strings& arguments, std::string_view when_ready)
      : m_id(spawn({arguments, {}, {{m_output.get(), STDOUT_FILENO}}})) {
    const auto start = Clock::now();
    while (!contains(read_file(m_output.path()), when_ready) && milliseconds_since(start) < 60'000)
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  Daemon(const Daemon&) = delete;
  Daemon& operator=(const Daemon&) = delete;
  ~Daemon() {
    kill(m_id, SIGTERM);
    wait_for(m_id);
  }

 private:
  Descriptor m_output = memory_file("output");
  pid_t m_id;
};

std::string program(const std::string& name) {
  const auto path = find_program(name);
  if (!path) fail(ErrorKind::invalid_argument, "this row needs {}", name);
  return *path;
}

Daemon start_redis() {
  return {{program("redis-server"), "--port", "0", "--save", "", "--unixsocket", "redis.sock"},
          "eady to accept"};
}

Strings on_node(const std::string& name) {
  return {"HIPJIT_REMOTE=redis+unix://" + working_directory() + "/redis.sock",
          "HIPJIT_REMOTE_KEY=benchmark", "HIPJIT_CACHE_DIR=" + name};
}

// Only the kernel that is fetched is compiled; the other 9,999 entries hold copies of its code.
void write_large_bundle() {
  const Request first = kernel("0");
  const std::string value =
      encode(std::vector{make_movable(first, SearchPath(first, working_directory()),
                                      *exact_compiler().compile(first).artifact, {}, {})});
  std::map<Digest, std::string> values;
  for (int i = 0; i < 10'000; ++i) values[bundle_key(kernel(std::to_string(i)), "")] = value;
  write_file_atomically(
      "large.hjb",
      write_bundle({"", std::string(embedded_headers().digest), {"gfx90a"}, {""}}, values));
}

void bundle_rows() {
  write_large_bundle();
  compare({{"disk hit", disk_hit},
           {"hit in a bundle of 10,000 kernels, no toolchain", [](int) {
              return Command{client(0), {"HIPJIT_BUNDLES=large.hjb", "HIP_PATH=missing"}};
            }}});
}

void server_rows() {
  const Daemon server({HIPJIT_CLI, "serve", "--socket", "server.sock", "--arch", "gfx90a"},
                      "ready");
  const std::string amd = amd_hiprtc_of(toolchain_for(Platform::amd));
  compare(
      {{"first compile, AMD's hipRTC", [&](int run) { return Command{client(100 + run, 1, amd)}; }},
       {"first compile, no server", [](int run) { return Command{client(200 + run)}; }},
       {"first compile, through the server",
        [](int run) { return Command{client(300 + run), {"HIPJIT_SERVER=server.sock"}}; }},
       {"first compile, through the server, HIPJIT_CACHE=off", [](int run) {
          return Command{client(400 + run), {"HIPJIT_SERVER=server.sock", "HIPJIT_CACHE=off"}};
        }}});
}

void remote_rows() {
  const Daemon redis = start_redis();
  output_of({client(500, k_runs + 1), on_node("maker")});
  compare({{"disk hit", disk_hit}, {"Redis hit, over a Unix socket", [](int run) {
                                      return Command{client(500 + run), on_node("user")};
                                    }}});
}

/// The calls that name `path`, or a descriptor of something under it.
size_t operations_on(const std::string& path, const Command& command) {
  Strings traced = {program("strace"), "-y", "-e", "trace=%file,%desc", "-o", "trace"};
  append(traced, command.arguments);
  output_of(command);
  output_of({traced, command.environment});
  return std::ranges::count_if(split(read_file("trace"), "\n"), [&](const std::string& line) {
    return contains(line, path) && !line.starts_with("execve");
  });
}

void file_rows() {
  const auto report = [](const char* label, const std::string& path, const Strings& options,
                         const Strings& environment) {
    Command one{client(0, 1), environment};
    Command two{client(0, 2), environment};
    append(one.arguments, options);
    append(two.arguments, options);
    const size_t first = operations_on(path, one);
    std::printf("file operations on %-24s first hit %3zu, each further hit %3zu\n", label, first,
                operations_on(path, two) - first);
  };
  const std::string here = working_directory();
  report("the cache", here + "/cache", {}, {});
  write_large_bundle();
  report("a bundle", here + "/large.hjb", {}, {"HIPJIT_BUNDLES=" + here + "/large.hjb"});
  // A header that is new, or on a network file system, is read on each hit.
  fs::create_directory("headers");
  write_file_atomically("headers/own.h", "");
  report("a folder of one header", here + "/headers", {"-I" + here + "/headers"}, {});
}

void job_row() {
  constexpr int k_ranks = 64;
  constexpr int k_kernels = 50;
  const Daemon redis = start_redis();
  const auto start = Clock::now();
  std::vector<pid_t> ranks;
  std::vector<Descriptor> logs;
  for (int rank = 0; rank < k_ranks; ++rank) {
    Command command{client(1000, k_kernels), on_node(format("rank{}", rank))};
    command.environment.emplace_back("HIPJIT_LOG=info");
    const int log = logs.emplace_back(memory_file("log")).get();
    command.descriptors = {{log, STDOUT_FILENO}, {log, STDERR_FILENO}};
    ranks.push_back(spawn(command));
  }
  std::map<std::string_view, int> counts;
  for (int rank = 0; rank < k_ranks; ++rank) {
    if (wait_for(ranks[rank]) != 0) fail(ErrorKind::system, "rank {} failed", rank);
    for (const std::string& line : split(take_contents(logs[rank].get()), "\n")) {
      for (const Origin origin : {Origin::engine, Origin::remote})
        counts[describe(origin)] += contains(line, format("{}: ", describe(origin))) ? 1 : 0;
    }
  }
  std::printf(
      "%d processes with empty caches of their own, %d kernels each: %d compiles, %d Redis hits, "
      "%.1f s\n",
      k_ranks, k_kernels, counts[describe(Origin::engine)], counts[describe(Origin::remote)],
      milliseconds_since(start) / 1000);
}

}  // namespace
}  // namespace hipjit

int main(int argc, char** argv) {
  using namespace hipjit;
  const Strings words(argv + 1, argv + argc);
  if (!words.empty() && words[0] == "client") return run_client({words.begin() + 1, words.end()});

  std::string folder = fs::temp_directory_path() / "hipjit-bench-XXXXXX";
  if (mkdtemp(folder.data()) == nullptr) return 1;
  fs::current_path(folder);
  setenv("HIPJIT_CACHE_DIR", (folder + "/cache").c_str(), 1);
  int status = 0;
  try {
    for (const auto& [name, rows] : {std::pair{"bundle", &bundle_rows},
                                     {"server", &server_rows},
                                     {"remote", &remote_rows},
                                     {"files", &file_rows},
                                     {"job", &job_row}}) {
      if (words.empty() || has(words, name)) rows();
    }
  } catch (const std::exception& error) {
    std::fprintf(stderr, "hipjit-bench-deploy: %s\n", error.what());
    status = 1;
  }
  fs::remove_all(folder);
  return status;
}

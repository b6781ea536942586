#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "command.hpp"
#include "deploy/recordings/journal.hpp"
#include "hiprtc/intercept.h"
#include "outputs.hpp"
#include "support/error.hpp"
#include "support/os/environment.hpp"
#include "support/os/file.hpp"
#include "support/os/process.hpp"

namespace hipjit::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view k_examples = R"~(  hipjit run -- ./app --its-own-option
  hipjit run --record app.hjr -- ./app
  hipjit run --json --report compiles.json -- python train.py
  eval "$(hipjit run --environment)"
)~";

constexpr int k_not_found = 127;
constexpr int k_killed_by_signal = 128;

volatile std::sig_atomic_t application = 0;

fs::path installed_library(const char* name) {
  const fs::path programs = fs::read_symlink("/proc/self/exe").parent_path();
  for (const char* libraries : {HIPJIT_LIBDIR_FROM_BINDIR, "../lib"}) {
    const fs::path library = (programs / libraries / "hipjit" / name).lexically_normal();
    if (is_file(library)) return library;
  }
  return {};
}

fs::path find_drop_in(const cxxopts::ParseResult& parsed) {
  if (parsed.count("drop-in") > 0) return fs::absolute(parsed["drop-in"].as<std::string>());
  fs::path library = installed_library("libhiprtc.so");
  if (library.empty()) {
    fail(
        ErrorKind::invalid_argument,
        "there is no lib/hipjit/libhiprtc.so beside this program; name the drop-in with --drop-in");
  }
  return library;
}

/// The loader splits LD_PRELOAD at spaces, so it must search for a library whose path has one. It
/// tries the program's run path first, where libhiprtc.so may be AMD's.
std::string name_to_preload(const fs::path& library) {
  if (!contains(library.string(), " ")) return library;
  const fs::path link = library.parent_path() / "libhipjit-hiprtc.so";
  std::error_code ignored;
  return (fs::equivalent(link, library, ignored) ? link : library).filename();
}

/// Preloading the drop-in serves programs that link hipRTC, the interceptor those that use dlsym,
/// and the search path those that ask for a hipRTC that is not installed.
Strings variables_for(const fs::path& drop_in) {
  constexpr const char* k_interceptor = "libhipjit-intercept.so";
  fs::path interceptor = drop_in.parent_path() / k_interceptor;
  if (!is_file(interceptor)) interceptor = installed_library(k_interceptor);

  Strings preloads;
  Strings folders;
  for (const fs::path& library : {interceptor, drop_in}) {
    if (library.empty()) continue;
    const std::string folder = library.parent_path();
    if (!is_file(library) || folder.find_first_of(":;") != std::string::npos)
      fail(ErrorKind::invalid_argument, "the loader cannot use '{}'", library.string());
    preloads.push_back(name_to_preload(library));
    if (!has(folders, folder)) folders.insert(folders.begin(), folder);
  }
  const auto in_front = [](const char* name, const Strings& values) {
    const std::string ours = join(values, ":");
    const auto rest = environment(name);
    if (rest && (*rest + ":").starts_with(ours + ":")) return format("{}={}", name, *rest);
    return format("{}={}{}", name, ours, rest ? ":" + *rest : "");
  };
  // A sanitizer objects to not being first in LD_PRELOAD.
  return {in_front("LD_PRELOAD", preloads), in_front("LD_LIBRARY_PATH", folders),
          in_front("ASAN_OPTIONS", {"verify_asan_link_order=0"})};
}

void print_for_shell(const Strings& variables) {
  for (const std::string& variable : variables) {
    const size_t value = variable.find('=') + 1;
    print(format("export {}'{}'\n", variable.substr(0, value),
                 replace_all(variable.substr(value), "'", R"('\'')")));
  }
}

// Not spawn(): the application inherits our streams and ignored signals, as if we were not there.
pid_t start_application(const Strings& arguments, Strings variables) {
  const pid_t child = fork();
  if (child < 0) fail_with_errno("cannot start '{}'", arguments[0]);
  if (child > 0) return child;
  for (std::string& variable : variables) putenv(variable.data());
  std::vector<const char*> words = c_strings(arguments);
  words.push_back(nullptr);
  execvp(words[0], const_cast<char* const*>(words.data()));
  std::perror(("hipjit: cannot start " + arguments[0]).c_str());
  _exit(k_not_found);
}

/// Returns the status as a shell gives it.
int run_application(const Strings& arguments, const Strings& variables) {
  std::signal(SIGCHLD, SIG_DFL);
  application = start_application(arguments, variables);
  // The terminal interrupts the application by itself, and we stay to report.
  std::signal(SIGINT, SIG_IGN);
  std::signal(SIGQUIT, SIG_IGN);
  for (const int signal : {SIGTERM, SIGHUP, SIGUSR1, SIGUSR2})
    std::signal(signal, [](int number) { kill(application, number); });
  const int status = wait_for(application).value_or(0);
  for (const int signal : {SIGTERM, SIGHUP, SIGUSR1, SIGUSR2}) std::signal(signal, SIG_IGN);
  return WIFSIGNALED(status) ? k_killed_by_signal + WTERMSIG(status) : WEXITSTATUS(status);
}

std::string report_of(const std::vector<JournalEvent>& events, const Strings& loaded, int status,
                      bool as_json) {
  std::map<Origin, std::size_t> counts;
  std::size_t requests = 0;
  std::size_t failures = 0;
  std::size_t hits = 0;
  double compile_seconds = 0;
  double hit_seconds = 0;
  for (const JournalEvent& event : events) {
    if (!event.is_request) continue;
    ++requests;
    failures += event.succeeded ? 0 : 1;
    if (!event.origin) continue;
    ++counts[*event.origin];
    const bool is_hit = event.origin != Origin::engine;
    hits += is_hit ? 1 : 0;
    (is_hit ? hit_seconds : compile_seconds) += 1e-9 * static_cast<double>(event.nanoseconds);
  }
  nlohmann::ordered_json by_store;
  Strings stores;
  for (const Origin origin :
       {Origin::memory, Origin::disk, Origin::bundle, Origin::server, Origin::remote}) {
    const std::string store(leading_identifier(describe(origin)));
    by_store[store] = counts[origin];
    if (counts[origin] > 0) stores.push_back(format("{} {}", counts[origin], store));
  }
  if (as_json) {
    return json_text({{"exit_status", status},
                      {"requests", requests},
                      {"compiles", counts[Origin::engine]},
                      {"hits", hits},
                      {"hits_by_store", by_store},
                      {"failures", failures},
                      {"compile_seconds", compile_seconds},
                      {"hit_seconds", hit_seconds},
                      {"hiprtc_loaded", loaded}});
  }
  std::string report =
      format("hipjit: {} requests: {} compiles in {:.1f} ms, {} hits{} in {:.1f} ms, {} failures\n",
             requests, counts[Origin::engine], 1e3 * compile_seconds, hits,
             stores.empty() ? "" : " (" + join(stores, ", ") + ")", 1e3 * hit_seconds, failures);
  if (requests == 0 && !loaded.empty()) {
    report += format(
        "hipjit: the application loaded a hipRTC ({}), but no compile came through hipjit. Either "
        "it "
        "compiled nothing, or it bypassed the drop-in (see hiprtc.md)\n",
        join(loaded, ", "));
  }
  return report;
}

/// So that a long run does not end with nowhere to put its results.
std::string writable_path(const cxxopts::ParseResult& parsed, const char* option) {
  if (parsed.count(option) == 0) return {};
  auto path = parsed[option].as<std::string>();
  if (is_directory(path))
    fail(ErrorKind::invalid_argument, "--{} names the folder '{}'", option, path);
  const bool exists = is_standard_output(path) || (fs::exists(path) && !is_file(path));
  if (!exists && access(fs::absolute(path).parent_path().c_str(), W_OK) != 0)
    fail_with_errno("cannot write '{}'", path);
  return path;
}

}  // namespace

int run_run(const Arguments& arguments) {
  cxxopts::Options options("hipjit run",
                           "Run an application on the hipRTC drop-in, and report its compiles on "
                           "standard error.\nThe exit status is the application's.");
  auto add = options.add_options();
  add("record", "Save its requests, headers and calls of algorithms, for hipjit bundle",
      cxxopts::value<std::string>(), "FILE");
  add("report", "Write the report here instead; - is standard output",
      cxxopts::value<std::string>(), "FILE");
  add("drop-in", "The libhiprtc.so to use (default: this installation's)",
      cxxopts::value<std::string>(), "FILE");
  add("json", "Report as JSON");
  add("environment", "Run nothing, and print the settings as commands for a shell script");
  options.custom_help("[OPTION...] -- PROGRAM [ARGUMENT...]");
  const auto parsed = parse(options, arguments, k_examples);
  if (!parsed) return 0;
  Strings variables = variables_for(find_drop_in(*parsed));
  if (parsed->count("environment") > 0) {
    if (!arguments.after_dashes.empty() || parsed->count("record") + parsed->count("report") > 0)
      fail(ErrorKind::invalid_argument, "--environment takes no program, --record or --report");
    print_for_shell(variables);
    return 0;
  }
  if (arguments.after_dashes.empty()) fail(ErrorKind::invalid_argument, "name a program after --");
  const std::string record = writable_path(*parsed, "record");
  const std::string report = writable_path(*parsed, "report");

  std::string program = arguments.after_dashes[0];
  if (!contains(program, "/")) program = find_program(program).value_or("");
  if (!is_executable(program)) {
    print_error(format("hipjit: there is no program '{}'\n", arguments.after_dashes[0]));
    return k_not_found;
  }
  Strings paths = {record, report};
  std::erase(paths, "");
  require_distinct({program}, paths);
  const Descriptor journal = memory_file(record.empty() ? k_counting_journal : k_recording_journal);
  variables.push_back(format("{}=/proc/{}/fd/{}", k_journal_variable, getpid(), journal.get()));
  const Descriptor loads = memory_file(HIPJIT_LOADS_LABEL);
  variables.push_back(format("{}=/proc/{}/fd/{}", HIPJIT_LOADS_VARIABLE, getpid(), loads.get()));

  const int status = run_application(arguments.after_dashes, variables);
  std::vector<JournalEvent> events = read_journal(take_contents(journal.get()));
  Strings loaded = split(take_contents(loads.get()), "\n");
  std::ranges::sort(loaded);
  loaded.erase(std::ranges::unique(loaded).begin(), loaded.end());
  std::vector<OutputFile> files;
  const std::string summary = report_of(events, loaded, status, parsed->count("json") > 0);
  if (report.empty()) print_error(summary);
  if (!report.empty()) files.push_back({report, summary});
  for (const JournalEvent& event : events) {
    if (!event.problem.empty()) print_error(format("hipjit: not recorded: {}\n", event.problem));
  }
  if (!record.empty()) files.push_back({record, write_recording(recording_of(std::move(events)))});
  write_outputs(files);
  return status;
}

}  // namespace hipjit::cli

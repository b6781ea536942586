#include <cstdio>

#include "command.hpp"
#include "support/error.hpp"

namespace hipjit::cli {
namespace {

struct Subcommand {
  std::string_view name;
  std::string_view summary;
  int (*run)(const Arguments&);
};

constexpr Subcommand k_subcommands[] = {
    {"compile", "Compile HIP source ahead of time", run_compile},
    {"run", "Run a hipRTC application on the drop-in, and report or record its compiles", run_run},
    {"bundle", "Build recordings and algorithms into one file, for machines with no compiler",
     run_bundle},
    {"serve", "Keep warm compilers for all the processes of this node", run_serve},
    {"precompile", "Compile the algorithms for the common types into the cache", run_precompile},
    {"tune", "Find and save the fastest tunings for this GPU", run_tune},
    {"inspect", "Show the resources and instructions of compiled kernels", run_inspect},
    {"cache", "Show, trim or clear the disk cache", run_cache},
    {"devices", "List the devices that kernels can run on", run_devices},
    {"doctor", "Say which toolchain and engine are used, and how to mend what is missing",
     run_doctor},
    {"build-worker", "Build the resident engine on this toolchain's LLVM, for the fastest compiles",
     run_build_worker},
};

constexpr int k_usage_error = 2;

std::string usage() {
  std::string page =
      "hipjit compiles, caches and runs HIP kernels.\n\nUsage: hipjit <command> [options]\n\n";
  for (const Subcommand& command : k_subcommands)
    page += format("  {:<14}{}\n", command.name, command.summary);
  return page +
         "\nhipjit <command> --help gives a command's options and examples.\nhipjit --version "
         "gives the version.\n";
}

int run(const Strings& words) {
  if (words.empty()) {
    std::fputs(usage().c_str(), stderr);
    return k_usage_error;
  }
  if (words[0] == "help" && words.size() > 1) return run({words[1], "--help"});
  if (has({"--help", "-h", "help", "--version"}, words[0])) {
    print(words[0] == "--version" ? "hipjit " HIPJIT_VERSION "\n" : usage());
    return 0;
  }
  const auto* command = std::ranges::find(k_subcommands, words[0], &Subcommand::name);
  if (command == std::end(k_subcommands)) {
    std::fputs(format("hipjit: there is no command '{}'\n\n{}", words[0], usage()).c_str(), stderr);
    return k_usage_error;
  }
  const auto dashes = std::ranges::find(words, "--");
  return command->run(
      {{words.begin() + 1, dashes}, {dashes + (dashes == words.end() ? 0 : 1), words.end()}});
}

}  // namespace
}  // namespace hipjit::cli

int main(int argc, char** argv) {
  try {
    return hipjit::cli::run({argv + 1, argv + argc});
  } catch (const cxxopts::exceptions::exception& error) {
    std::fprintf(stderr, "hipjit: %s; see hipjit %s --help\n", error.what(), argv[1]);
    return hipjit::cli::k_usage_error;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "hipjit: %s\n", error.what());
    return 1;
  }
}

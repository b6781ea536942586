#include "command.hpp"
#include "compile/toolchains.hpp"
#include "support/error.hpp"
#include "worker/programs.hpp"

namespace hipjit::cli {

int run_build_worker(const Arguments& arguments) {
  cxxopts::Options options(
      "hipjit build-worker",
      "Build the resident engine on the toolchain's own LLVM, try it, and keep it for this user.\n"
      "It needs LLVM's development files, and takes about half a minute.");
  const auto parsed = parse(options, arguments,
                            "  hipjit build-worker\n"
                            "  sudo XDG_DATA_HOME=/usr/local/share hipjit build-worker\n");
  if (!parsed) return 0;

  const Settings settings = Settings::capture();
  const Toolchain toolchain = toolchain_for(Platform::amd, settings);
  if (toolchain.clang.empty()) {
    fail(ErrorKind::toolchain, "the toolchain chosen by {} has no clang; set HIP_CLANG_PATH",
         toolchain.location.reason);
  }
  if (has_resident_library(toolchain, settings)) {
    print(format("there is a worker for {} already\n", toolchain.clang));
    return 0;
  }
  print(format("building a worker for {}\n", toolchain.clang));
  print(format("it passed its trial, and is kept as {}\n",
               build_resident_library(toolchain, settings)));
  return 0;
}

}  // namespace hipjit::cli

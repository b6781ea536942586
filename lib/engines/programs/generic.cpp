// The engines of the worker that needs no LLVM to build.
#include "engines/clang/clang_engine.hpp"
#include "engines/vendor/vendor_rtc.hpp"

namespace hipjit {

std::unique_ptr<Engine> make_engine(const Job& job, const Handshake& handshake) {
  if (job.engine == EngineKind::command)
    return make_clang_engine(make_command_tools(job.toolchain), job, handshake);
  const bool is_nvidia = job.toolchain.location.vendor == Vendor::nvidia;
  return (is_nvidia ? make_nvrtc_engine : make_hiprtc_engine)(job.toolchain, handshake);
}

}  // namespace hipjit

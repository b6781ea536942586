// The engines of the worker that needs no LLVM to build.
#include "compile/engines/clang_engine.hpp"
#include "compile/engines/vendor_rtc.hpp"

namespace hipjit {

std::unique_ptr<Engine> make_engine(const Job& job, const Greeting& greeting) {
  if (job.engine == EngineKind::command)
    return make_clang_engine(make_command_tools(job.toolchain), job, greeting);
  const bool is_nvidia = job.toolchain.location.vendor == Vendor::nvidia;
  return (is_nvidia ? make_nvrtc_engine : make_hiprtc_engine)(job.toolchain, greeting);
}

}  // namespace hipjit

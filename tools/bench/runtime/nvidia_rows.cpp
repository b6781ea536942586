#include <hipjit/hipjit.hpp>

#include <cstdio>
#include <random>

#include "compile/toolchains.hpp"
#include "deploy/default_compiler.hpp"
#include "rows.hpp"
#include "runtime/program.hpp"
#include "support/error.hpp"
#include "support/os/shared_library.hpp"

namespace bench {
namespace {

using hipjit::SharedLibrary;

template <class... Arguments>
auto bound(const SharedLibrary& library, const char* name) {
  int (*function)(Arguments...) = nullptr;
  library.bind(function, name);
  return function;
}

template <class... Arguments>
void call(const SharedLibrary& library, const char* name, Arguments... arguments) {
  if (const int status = bound<Arguments...>(library, name)(arguments...)) {
    hipjit::fail(hipjit::ErrorKind::device, "{} failed with status {}", name, status);
  }
}

/// A kernel that no cache has seen.
std::string new_saxpy() {
  return hipjit::format(
      "extern \"C\" __global__ void saxpy(float a, const float* x, float* y, int n) {{\n"
      "  const int i = blockIdx.x * blockDim.x + threadIdx.x;\n"
      "  if (i < n && a != {}.5f) y[i] = a * x[i] + y[i];\n}}\n",
      std::random_device()());
}

std::string compile_with_nvrtc(const SharedLibrary& nvrtc, const std::string& target) {
  const std::string option = "--gpu-architecture=" + target;
  const char* options = option.c_str();
  void* program = nullptr;
  std::size_t size = 0;
  call(nvrtc, "nvrtcCreateProgram", &program, new_saxpy().c_str(), "saxpy.cu", 0, nullptr, nullptr);
  call(nvrtc, "nvrtcCompileProgram", program, 1, &options);
  call(nvrtc, "nvrtcGetCUBINSize", program, &size);
  std::string cubin(size, '\0');
  call(nvrtc, "nvrtcGetCUBIN", program, cubin.data());
  call(nvrtc, "nvrtcDestroyProgram", &program);
  return cubin;
}

using Compile = std::string (*)(const hipjit::Request&);

void time_compile(Trial& trial, const SharedLibrary& nvrtc, Compile compile) {
  const std::string target = "sm_90";
  std::string ours, theirs;
  trial.time(k_hipjit, wall_clock,
             [&] { ours = compile({.source = new_saxpy(), .target = target}); });
  trial.time("NVRTC", wall_clock, [&] { theirs = compile_with_nvrtc(nvrtc, target); });
  trial.check(hipjit::contains(ours, ".text.saxpy") && hipjit::contains(theirs, ".text.saxpy"),
              "both cubins hold the kernel");
}

// The host's time to enqueue, in batches short enough never to fill the driver's queue.
void time_launch(Trial& trial) {
  constexpr int k_batch = 200;
  const SharedLibrary driver("libcuda.so.1");
  void *context = nullptr, *module = nullptr, *function = nullptr;
  call(driver, "cuDevicePrimaryCtxRetain", &context, 0);
  call(driver, "cuCtxSetCurrent", context);

  const hipjit::Module ours = hipjit::compile(new_saxpy());
  const hipjit::Kernel saxpy = ours.kernel("saxpy");
  call(driver, "cuModuleLoadData", &module, ours.code().data());
  call(driver, "cuModuleGetFunction", &function, module, "saxpy");
  const auto launch = bound<void*, int, int, int, int, int, int, int, void*, void**, void**>(
      driver, "cuLaunchKernel");

  const hipjit::Stream stream;
  hipjit::device_vector<float> x(32, 1.0f), y(32);
  int launches = 0;
  const Stopwatch per_launch = [&](const Action& action) {
    stream.synchronize();
    launches += k_batch;
    return wall_clock([&] {
             for (int i = 0; i < k_batch; ++i) action();
           }) /
           k_batch;
  };
  float a = 1, *raw_x = x.data().get(), *raw_y = y.data().get();
  int n = 32;
  void* arguments[] = {&a, static_cast<void*>(&raw_x), static_cast<void*>(&raw_y), &n};
  trial.time(k_hipjit, per_launch,
             [&] { saxpy.launch_on(stream, {1, 32}, 1, x.data(), y.data(), x.size()); });
  trial.time("cuLaunchKernel", per_launch,
             [&] { launch(function, 1, 1, 1, 32, 1, 1, 0, stream.native(), arguments, nullptr); });
  trial.check(y[31] >= float(launches), "every launch ran");
}

}  // namespace

void add_nvidia_rows(Suite& suite) {
  if (hipjit::Device().id() == "nvidia:0") {
    suite.row("launch", "Checked launch on an NVIDIA GPU").add({"saxpy", "float", 1}, time_launch);
  }
  try {
    const SharedLibrary nvrtc(hipjit::toolchain_for(hipjit::Platform::nvidia).vendor_library);
    const auto add = [&](const char* name, Compile compile) {
      suite.row("nvrtc", "New kernel for NVIDIA, in a running process")
          .add({name, "float", 1}, [=](Trial& trial) { time_compile(trial, nvrtc, compile); });
    };
    add("code alone", [](const hipjit::Request& request) {
      return hipjit::compile_request(request).artifact->code;
    });
    add("with parameter types", [](const hipjit::Request& request) {
      return hipjit::build_program(request).artifact->code;
    });
  } catch (const hipjit::Error& error) {
    std::fprintf(stderr, "the NVRTC row is left out: %s\n", error.what());
  }
}

}  // namespace bench

#include "toolchain/gpu_libraries.hpp"

#include <unistd.h>

#include "support/error.hpp"
#include "support/log.hpp"
#include "toolchain/hip_device.hpp"
#include "toolchain/installed_files.hpp"
#include "toolchain/wrapper.hpp"

namespace hipjit {
namespace {

const char* name_of(Vendor vendor) {
  return vendor == Vendor::amd ? "libamdhip64.so" : "libcuda.so";
}

// A wheel may rename its copy of the HIP runtime, as in libamdhip64-5f3a.so.7.
std::optional<std::string> loaded_gpu_library(Vendor vendor) {
  return loaded_library(vendor == Vendor::amd ? "libamdhip64" : name_of(vendor));
}

bool exists(const char* path) { return access(path, F_OK) == 0; }

/// The HIP runtime that belongs to the toolchain, or else empty.
std::string toolchains_runtime(const Settings& settings) {
  try {
    const ToolchainLocation location = locate(Vendor::amd, settings);
    // A script, such as pip's hipcc, lies apart from the ROCm that it stands for.
    const bool is_apart = !location.hipcc.empty() && is_wrapper(location.hipcc);
    return find_library(is_apart ? probe(location).root : location.root, name_of(Vendor::amd));
  } catch (const Error&) {
    // A machine that runs only prebuilt kernels has no toolchain.
    if (settings.get("HIP_PATH") || settings.get("ROCM_PATH")) throw;
    const std::string root = default_rocm();
    return root.empty() ? "" : find_library(root, name_of(Vendor::amd));
  }
}

SharedLibrary hip_runtime(const Settings& settings) {
  const char* name = name_of(Vendor::amd);
  if (const auto loaded = loaded_gpu_library(Vendor::amd)) return SharedLibrary(*loaded);
  if (const std::string path = toolchains_runtime(settings); !path.empty())
    return SharedLibrary(path);
  for (const char* version : {"", ".7", ".6", ".5"}) {
    if (SharedLibrary library(format("{}{}", name, version)); library) return library;
  }
  fail(ErrorKind::device,
       "cannot find the HIP runtime: {} is neither with the toolchain nor on the loader's path",
       name);
}

std::optional<Target> current_amd_gpu(const SharedLibrary& runtime) {
  int (*get_device)(int*) = nullptr;
  int (*get_properties)(HipProperties*, int) = nullptr;
  runtime.bind(get_device, "hipGetDevice");
  runtime.bind(get_properties, "hipGetDeviceProperties");
  int device = 0;
  HipProperties properties{};
  if (get_device(&device) != 0 || get_properties(&properties, device) != 0) return std::nullopt;
  return Target(properties.target);
}

std::optional<Target> current_nvidia_gpu(const SharedLibrary& driver) {
  int (*initialise)(unsigned) = nullptr;
  int (*get_device)(int*) = nullptr;
  int (*get_attribute)(int*, int, int) = nullptr;
  driver.bind(initialise, "cuInit");
  driver.bind(get_device, "cuCtxGetDevice");
  driver.bind(get_attribute, "cuDeviceGetAttribute");
  if (initialise(0) != 0) return std::nullopt;
  int device = 0;
  if (get_device(&device) != 0) device = 0;
  constexpr int k_capability_major = 75;  // As in cuda.h's CUdevice_attribute.
  constexpr int k_capability_minor = 76;
  int major = 0;
  int minor = 0;
  if (get_attribute(&major, k_capability_major, device) != 0 ||
      get_attribute(&minor, k_capability_minor, device) != 0)
    return std::nullopt;
  return format("sm_{}{}", major, minor);
}

}  // namespace

bool has_hardware(Vendor vendor) {
  return vendor == Vendor::amd ? exists(k_amd_device_file)
                               : exists("/dev/nvidiactl") || exists("/proc/driver/nvidia");
}

bool may_have_hardware(Vendor vendor) { return has_hardware(vendor) || exists("/dev/dxg"); }

bool is_gpu_library_loaded(Vendor vendor) { return loaded_gpu_library(vendor).has_value(); }

SharedLibrary gpu_library(Vendor vendor, const Settings& settings) {
  return vendor == Vendor::amd ? hip_runtime(settings)
                               : SharedLibrary(format("{}.1", name_of(vendor)));
}

std::optional<Target> current_gpu(Vendor vendor, const Settings& settings) {
  try {
    const SharedLibrary library = gpu_library(vendor, settings);
    return vendor == Vendor::amd ? current_amd_gpu(library) : current_nvidia_gpu(library);
  } catch (const Error& error) {
    log::debug("{}", error.what());
    return std::nullopt;
  }
}

}  // namespace hipjit

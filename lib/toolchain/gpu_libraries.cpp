#include "toolchain/gpu_libraries.hpp"

#include <unistd.h>

#include "support/error.hpp"
#include "support/os/environment.hpp"
#include "support/os/file.hpp"

namespace hipjit {
namespace {

const char* name_of(Vendor vendor) {
  return vendor == Vendor::amd ? "libamdhip64.so" : "libcuda.so";
}

bool exists(const char* path) { return access(path, F_OK) == 0; }

/// Each ends in a slash, but for the last: it is empty, and stands for the loader's path.
Strings hip_runtime_folders() {
  try {
    const std::string root = locate(Vendor::amd).root;
    return {root + "/lib/", root + "/lib64/", ""};
  } catch (const Error&) {
    // A machine that runs only prebuilt kernels has no toolchain.
    if (environment("HIP_PATH") || environment("ROCM_PATH")) throw;
    return {"/opt/rocm/lib/", ""};
  }
}

SharedLibrary hip_runtime() {
  const char* name = name_of(Vendor::amd);
  if (const auto loaded = loaded_library(name)) return SharedLibrary(*loaded);
  const Strings folders = hip_runtime_folders();
  for (const std::string& folder : folders) {
    for (const char* version : {"", ".7", ".6", ".5"}) {
      const std::string path = folder + name + version;
      SharedLibrary library(path);
      if (library || (!folder.empty() && is_file(path))) return library;
    }
  }
  fail(ErrorKind::device, "cannot find the HIP runtime: {} is not in {}the loader's path", name,
       join(folders, " or "));
}

}  // namespace

bool has_hardware(Vendor vendor) {
  return vendor == Vendor::amd ? exists(k_amd_device_file)
                               : exists("/dev/nvidiactl") || exists("/proc/driver/nvidia");
}

bool may_have_hardware(Vendor vendor) { return has_hardware(vendor) || exists("/dev/dxg"); }

bool is_gpu_library_loaded(Vendor vendor) { return loaded_library(name_of(vendor)).has_value(); }

SharedLibrary gpu_library(Vendor vendor) {
  return vendor == Vendor::amd ? hip_runtime() : SharedLibrary(format("{}.1", name_of(vendor)));
}

}  // namespace hipjit

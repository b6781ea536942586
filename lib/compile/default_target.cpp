#include "compile/default_target.hpp"

#include <dlfcn.h>
#include <unistd.h>

#include <array>

#include "compile/options.hpp"
#include "support/environment.hpp"
#include "support/error.hpp"
#include "support/shared_library.hpp"
#include "toolchain/toolchain.hpp"

namespace hipjit {
namespace {

constexpr const char* k_hip_runtimes[] = {"libamdhip64.so", "libamdhip64.so.7", "libamdhip64.so.6",
                                          "libamdhip64.so.5"};

bool exists(const char* path) { return access(path, F_OK) == 0; }

// The application's own runtime if it has one, since only that knows the current device.
std::optional<SharedLibrary> hip_runtime(bool may_load) {
  for (const char* name : k_hip_runtimes) {
    if (dlopen(name, RTLD_LAZY | RTLD_NOLOAD) != nullptr) return SharedLibrary(name);
  }
  if (!may_load) return std::nullopt;
  const std::string root =
      environment("HIP_PATH").value_or(environment("ROCM_PATH").value_or("/opt/rocm"));
  for (const std::string& folder : {root + "/lib/", std::string()}) {
    for (const char* name : k_hip_runtimes) {
      if (SharedLibrary runtime(folder + name); runtime) return runtime;
    }
  }
  return std::nullopt;
}

std::optional<std::string> current_amd_target(bool may_load) {
  const auto runtime = hip_runtime(may_load);
  if (!runtime) return std::nullopt;
  int (*get_device)(int*) = nullptr;
  int (*get_properties)(void*, int) = nullptr;
  runtime->bind(get_device, "hipGetDevice");
  runtime->bind(get_properties, runtime->find("hipGetDevicePropertiesR0600") != nullptr
                                    ? "hipGetDevicePropertiesR0600"
                                    : "hipGetDeviceProperties");
  int device = 0;
  alignas(16) std::array<char, 8192> properties{};
  if (get_device(&device) != 0 || get_properties(properties.data(), device) != 0)
    return std::nullopt;
  // gcnArchName moves between releases; it is the only text after the marketing name and UUID.
  constexpr size_t k_name_and_uuid_size = 256 + 16;
  const size_t at =
      std::string_view(properties.data(), properties.size()).find("gfx", k_name_and_uuid_size);
  return at == std::string_view::npos ? std::nullopt : std::optional<std::string>(&properties[at]);
}

std::optional<std::string> current_nvidia_target() {
  const SharedLibrary driver("libcuda.so.1");
  if (!driver) return std::nullopt;
  int (*initialise)(unsigned) = nullptr;
  int (*get_device)(int*) = nullptr;
  int (*get_attribute)(int*, int, int) = nullptr;
  driver.bind(initialise, "cuInit");
  driver.bind(get_device, "cuCtxGetDevice");
  driver.bind(get_attribute, "cuDeviceGetAttribute");
  if (initialise(0) != 0) return std::nullopt;
  int device = 0;
  if (get_device(&device) != 0) device = 0;
  constexpr int k_capability_major = 75;
  constexpr int k_capability_minor = 76;
  int major = 0;
  int minor = 0;
  if (get_attribute(&major, k_capability_major, device) != 0 ||
      get_attribute(&minor, k_capability_minor, device) != 0)
    return std::nullopt;
  return text("sm_{}{}", major, minor);
}

}  // namespace

std::string default_target() {
  const std::optional<Vendor> vendor = platform_from_environment();
  const auto fallback = environment("HIPJIT_ARCH");
  std::optional<std::string> target;
  // Loading the HIP runtime takes longer than a compile, so not where it can only find nothing.
  if (vendor != Vendor::nvidia)
    target = current_amd_target(!fallback || exists("/dev/kfd") || exists("/dev/dxg"));
  if (!target && vendor != Vendor::amd) target = current_nvidia_target();
  if (!target) target = fallback;
  if (!target) {
    fail(ErrorKind::invalid_argument,
         "no architecture is given and there is no GPU to ask; pass one, such as "
         "--offload-arch=gfx90a, or set HIPJIT_ARCH");
  }
  return *target;
}

std::string take_target(Strings& options) {
  const Strings targets = extract_targets(options);
  if (targets.size() > 1) {
    fail(ErrorKind::invalid_argument,
         "a program is compiled for one architecture at a time, but the options name {}",
         join(targets, " and "));
  }
  return targets.empty() || targets[0] == "native" ? default_target() : targets[0];
}

}  // namespace hipjit

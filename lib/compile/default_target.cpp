#include "compile/default_target.hpp"

#include "compile/options.hpp"
#include "support/error.hpp"
#include "support/log.hpp"
#include "support/os/environment.hpp"
#include "toolchain/gpu_libraries.hpp"
#include "toolchain/hip_device.hpp"

namespace hipjit {
namespace {

std::optional<std::string> current_amd_target(const SharedLibrary& runtime) {
  int (*get_device)(int*) = nullptr;
  int (*get_properties)(HipProperties*, int) = nullptr;
  runtime.bind(get_device, "hipGetDevice");
  runtime.bind(get_properties, "hipGetDeviceProperties");
  int device = 0;
  HipProperties properties{};
  if (get_device(&device) != 0 || get_properties(&properties, device) != 0) return std::nullopt;
  return properties.target;
}

std::optional<std::string> current_nvidia_target(const SharedLibrary& driver) {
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
  return format("sm_{}{}", major, minor);
}

/// Nothing if the vendor has no GPU here, or no library to ask.
std::optional<std::string> current_target(Vendor vendor) {
  try {
    return (vendor == Vendor::amd ? current_amd_target
                                  : current_nvidia_target)(gpu_library(vendor));
  } catch (const Error& error) {
    log::debug("{}", error.what());
    return std::nullopt;
  }
}

}  // namespace

std::string default_target() {
  const std::optional<Vendor> chosen = platform_from_environment();
  const auto fallback = environment("HIPJIT_ARCH");
  for (const Vendor vendor : {Vendor::amd, Vendor::nvidia}) {
    if (chosen.value_or(vendor) != vendor) continue;
    // Loading the HIP runtime takes longer than a compile, so not where it can only find nothing.
    if (fallback && !may_have_hardware(vendor) && !is_gpu_library_loaded(vendor)) continue;
    if (auto target = current_target(vendor)) return std::move(*target);
  }
  if (fallback) return *fallback;
  fail(ErrorKind::invalid_argument,
       "no architecture is given and there is no GPU to ask; pass one, such as "
       "--offload-arch=gfx90a, or set HIPJIT_ARCH");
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

#include <filesystem>

#include "support/error.hpp"
#include "support/os/file.hpp"
#include "support/os/process.hpp"
#include "toolchain/toolchain.hpp"

namespace hipjit {
namespace {

std::optional<std::string> folder_variable(const Settings& settings, const char* name,
                                           std::string_view expected) {
  const auto value = settings.get(name);
  if (!value) return std::nullopt;
  if (!is_directory(*value)) {
    fail(ErrorKind::toolchain, "{} is '{}', which is not a folder; it should hold {}", name, *value,
         expected);
  }
  return settings.absolute(*value);
}

bool take_root_from(const Settings& settings, const char* variable, std::string_view expected,
                    ToolchainLocation& location) {
  const auto root = folder_variable(settings, variable, expected);
  if (!root) return false;
  location.root = *root;
  location.reason = format("{}={}", variable, *root);
  return true;
}

std::string prefix_of(const std::string& program) {
  return std::filesystem::canonical(program).parent_path().parent_path();
}

ToolchainLocation locate_amd(const Settings& settings) {
  ToolchainLocation location{Vendor::amd};
  constexpr std::string_view k_expected = "bin/hipcc or lib/libhiprtc-builtins.so";
  if (take_root_from(settings, "HIP_PATH", k_expected, location) ||
      take_root_from(settings, "ROCM_PATH", k_expected, location)) {
    location.hipcc = location.root + "/bin/hipcc";
  } else if (const auto hipcc = find_program("hipcc")) {
    location.hipcc = settings.absolute(*hipcc);
    location.root = prefix_of(*hipcc);
    location.reason = format("hipcc on PATH ({})", *hipcc);
  } else if (is_directory("/opt/rocm")) {
    location.root = "/opt/rocm";
    location.hipcc = "/opt/rocm/bin/hipcc";
    location.reason = "the default, /opt/rocm";
  } else {
    fail(ErrorKind::toolchain,
         "no HIP toolchain: HIP_PATH and ROCM_PATH are unset, hipcc is not on PATH, and /opt/rocm "
         "does not exist. Install one (Debian: apt install hipcc) or set HIP_PATH");
  }
  if (!is_executable(location.hipcc)) location.hipcc.clear();

  if (const auto folder = folder_variable(settings, "HIP_CLANG_PATH", "clang")) {
    location.clang = *folder + "/clang";
    if (!is_executable(location.clang)) location.clang += "++";
    if (!is_executable(location.clang)) {
      fail(ErrorKind::toolchain, "HIP_CLANG_PATH is '{}', which holds no clang or clang++",
           *folder);
    }
  }
  if (const auto folder = folder_variable(settings, "HIP_DEVICE_LIB_PATH", "ocml.bc")) {
    if (!is_file(*folder + "/ocml.bc")) {
      fail(ErrorKind::toolchain, "HIP_DEVICE_LIB_PATH is '{}', which holds no ocml.bc", *folder);
    }
    location.device_libraries = *folder;
  }
  return location;
}

ToolchainLocation locate_nvidia(const Settings& settings) {
  ToolchainLocation location{Vendor::nvidia};
  if (take_root_from(settings, "CUDA_PATH", "lib64/libnvrtc.so", location)) return location;
  if (is_directory("/usr/local/cuda")) {
    location.root = "/usr/local/cuda";
    location.reason = "the default, /usr/local/cuda";
  } else if (const auto nvcc = find_program("nvcc")) {
    location.root = prefix_of(*nvcc);
    location.reason = format("nvcc on PATH ({})", *nvcc);
  } else {
    location.root = "/usr";
    location.reason = "/usr, since CUDA_PATH is unset and /usr/local/cuda does not exist";
  }
  return location;
}

}  // namespace

std::optional<Vendor> platform_from_environment(const Settings& settings) {
  const auto value = settings.get("HIP_PLATFORM");
  if (!value) return std::nullopt;
  if (*value == "amd" || *value == "hcc") return Vendor::amd;
  if (*value == "nvidia" || *value == "nvcc") return Vendor::nvidia;
  fail(ErrorKind::toolchain, "HIP_PLATFORM is '{}', but must be amd or nvidia", *value);
}

ToolchainLocation locate(Vendor vendor, const Settings& settings) {
  platform_from_environment(settings);  // A wrong value is an error even where the target decides.
  return vendor == Vendor::amd ? locate_amd(settings) : locate_nvidia(settings);
}

}  // namespace hipjit

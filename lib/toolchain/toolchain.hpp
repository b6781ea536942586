// Environment -> Toolchain, in two steps: locate() is cheap enough for every call, and the answer
// of probe(), which starts processes, is kept for as long as its `pins` hold.
#pragma once

#include <string>

#include "support/os/dependencies.hpp"
#include "support/text.hpp"
#include "toolchain/settings.hpp"

namespace hipjit {

enum class Vendor : std::uint8_t { amd, nvidia };

/// The vendor that HIP_PLATFORM names, if it is set.
std::optional<Vendor> platform_from_environment(const Settings& settings = Settings::capture());

/// Where the environment points.
struct ToolchainLocation {
  Vendor vendor = Vendor::amd;
  std::string root;
  std::string reason;  ///< How `root` was chosen, such as "HIP_PATH=/usr".
  std::string hipcc;
  std::string clang;             ///< Only if HIP_CLANG_PATH names it.
  std::string device_libraries;  ///< Only if HIP_DEVICE_LIB_PATH names them.

  static auto fields(auto& self) {
    return std::tie(self.vendor, self.root, self.reason, self.hipcc, self.clang,
                    self.device_libraries);
  }
};

struct HipVersion {
  unsigned major = 0, minor = 0, patch = 0;

  auto operator<=>(const HipVersion&) const = default;
  static auto fields(auto& self) { return std::tie(self.major, self.minor, self.patch); }
};

struct Toolchain {
  ToolchainLocation location;
  std::string clang;  ///< The real executable; empty if only `vendor_library` can compile.
  std::string clang_version;
  unsigned clang_major = 0;
  std::string clang_digest;  ///< Of the executable, in hex; it tells one LLVM build from another.
  std::string wrapper;       ///< The script that stands in for hipcc or clang, if one does.
  Strings wrapper_flags;     ///< What that script adds to a command.
  std::string linker;
  std::string device_libraries;
  std::string prelude_library;  ///< libhiprtc-builtins.so
  std::string include_folder;   ///< Holds this HIP's own hip/ headers; empty if there are none.
  std::string vendor_library;   ///< NVRTC, or AMD's own hipRTC.
  HipVersion hip_version;
  Digest fingerprint{};  ///< Of the parts' contents, wherever they are installed.
  Dependencies pins;

  static auto fields(auto& self) {
    return std::tie(self.location, self.clang, self.clang_version, self.clang_major,
                    self.clang_digest, self.wrapper, self.wrapper_flags, self.linker,
                    self.device_libraries, self.prelude_library, self.include_folder,
                    self.vendor_library, self.hip_version, self.fingerprint, self.pins);
  }
};

/// Both throw an Error that names the variable at fault, its value and what was looked for.
ToolchainLocation locate(Vendor vendor, const Settings& settings = Settings::capture());
Toolchain probe(const ToolchainLocation& location);

}  // namespace hipjit

#include <cstdio>
#include <filesystem>

#include "support/error.hpp"
#include "support/os/environment.hpp"
#include "support/os/file.hpp"
#include "support/os/process.hpp"
#include "support/serialize.hpp"
#include "toolchain/driver_output.hpp"
#include "toolchain/installed_files.hpp"
#include "toolchain/toolchain.hpp"
#include "toolchain/wrapper.hpp"

namespace hipjit {
namespace {

namespace fs = std::filesystem;

class AmdProbe {
 public:
  explicit AmdProbe(const ToolchainLocation& location) : m_roots{location.root} {
    m_toolchain.location = location;
    m_toolchain.device_libraries = location.device_libraries;
  }

  Toolchain run() {
    const ToolchainLocation& location = m_toolchain.location;
    if (!location.clang.empty()) ask(location.clang);
    if (!location.hipcc.empty()) ask(location.hipcc);
    for (const char* clang :
         {"/llvm/bin/clang", "/lib/llvm/bin/clang", "/lib64/rocm/llvm/bin/clang"}) {
      if (!m_toolchain.clang.empty()) break;
      m_toolchain.pins.push_back(pin(location.root + clang));
      if (is_executable(location.root + clang)) ask(location.root + clang);
    }

    m_toolchain.prelude_library = find_library(m_roots, "libhiprtc-builtins.so");
    if (m_toolchain.clang.empty()) {
      m_toolchain.vendor_library = find_vendor_hiprtc(m_roots);
      if (m_toolchain.vendor_library.empty()) {
        fail_missing("bin/hipcc, llvm/bin/clang or AMD's lib/libhiprtc.so");
      }
      add_part(m_toolchain.vendor_library);
      add_part(find_library(m_roots, "libamd_comgr.so"));
    } else {
      if (m_toolchain.prelude_library.empty()) fail_missing("lib/libhiprtc-builtins.so");
      find_linker();
      find_device_libraries();
    }
    add_part(m_toolchain.prelude_library);
    read_hip_version();
    for (const std::string& root : m_roots) find_headers(root);
    m_toolchain.fingerprint =
        digest_of(encode(m_digests, m_toolchain.wrapper_flags, m_toolchain.hip_version));
    return m_toolchain;
  }

 private:
  [[noreturn]] void fail_missing(std::string_view what) const {
    fail(ErrorKind::toolchain, "the HIP toolchain chosen by {} has no {}",
         m_toolchain.location.reason, what);
  }

  void add_part(const std::string& path) {
    if (!is_file(path)) return;
    m_toolchain.pins.push_back(pin(path));
    m_digests.push_back(sample_digest(path));
  }

  // Learns from a dry run where the driver's parts are. The first answer for each part stands.
  void ask(const std::string& driver) {
    m_toolchain.pins.push_back(pin(driver));
    const Strings arguments = {"-###",
                               "-x",
                               "hip",
                               "--offload-arch=gfx906",
                               "--cuda-device-only",
                               "-frecord-command-line",
                               "-S",
                               "/dev/null",
                               "-o"};
    Command command{{driver}, {"LD_PRELOAD", "HIPCC_VERBOSE", "HIPCC_COMPILE_FLAGS_APPEND"}};
    append(command.arguments, arguments);
    command.arguments.emplace_back("/dev/null");
    // hipcc takes an empty variable for a wrong one, and would hand "nvidia" on to nvcc.
    command.environment.emplace_back("HIP_PLATFORM=amd");
    for (const char* name : {"HIP_PATH", "ROCM_PATH", "HIP_CLANG_PATH", "HIP_DEVICE_LIB_PATH"}) {
      if (!environment(name)) command.environment.emplace_back(name);
    }
    const bool is_hipcc = driver == m_toolchain.location.hipcc;
    if (!is_hipcc) append(command.arguments, {"-nogpulib", "-nogpuinc"});
    // A wrapper's own folder is no HIP installation, and AMD's hipcc would take it for one.
    const bool wrapped = is_wrapper(driver);
    if (wrapped && find_library({m_toolchain.location.root}, "libhiprtc-builtins.so").empty()) {
      append(command.environment, {"HIP_PATH", "ROCM_PATH"});
    }
    // hipcc is asked only for what the overrides leave open, and may not accept them.
    if (!m_toolchain.clang.empty()) command.environment.emplace_back("HIP_CLANG_PATH");

    const DriverOutput answer = ask_driver(command);
    if (answer.frontend.empty()) {
      if (!m_toolchain.clang.empty() && !wrapped) return;
      fail(ErrorKind::toolchain,
           "'{}', chosen by {}, does not answer -### as a HIP compiler does:\n{}", driver,
           is_hipcc ? m_toolchain.location.reason : "HIP_CLANG_PATH or the HIP folder",
           answer.whole);
    }
    if (wrapped) {
      m_toolchain.wrapper = driver;
      for (const std::string& recorded : values_after(answer.frontend, "-record-command-line")) {
        append(m_toolchain.wrapper_flags, added_flags(recorded, command.arguments));
      }
      add_part(driver);
    }
    if (m_toolchain.clang.empty()) take_clang(answer);
    if (is_hipcc) take_hip_folders(answer.frontend);
  }

  void take_clang(const DriverOutput& answer) {
    const fs::path clang = fs::canonical(answer.frontend[0]);
    m_toolchain.clang = clang;
    m_toolchain.clang_version = answer.version;
    const size_t number = answer.version.find("version ");
    if (number != std::string::npos)
      m_toolchain.clang_major = std::stoul(answer.version.substr(number + 8));
    m_toolchain.pins.push_back(pin(answer.frontend[0]));
    m_digests.push_back(digest_of_file(clang));
    m_toolchain.clang_digest = to_hex(m_digests.back());

    const fs::path libraries = clang.parent_path().parent_path() / "lib";
    for (const char* name : {"libclang-cpp.so.", "libLLVM.so.", "libLLVM-"}) {
      const Strings found = entries_starting_with(libraries, name);
      if (!found.empty()) add_part(found.front());
    }
    // Clang takes the standard library of the newest GCC in this folder.
    for (const std::string& folder : values_after(answer.frontend, "-internal-isystem")) {
      const size_t end = folder.find("/../", folder.find("/gcc/"));
      if (end == std::string::npos) continue;
      const fs::path gcc = folder.substr(0, end);
      m_toolchain.pins.push_back(pin(gcc.parent_path()));
      m_digests.push_back(digest_of(gcc.filename().string()));
      break;
    }
  }

  void take_hip_folders(const Strings& frontend) {
    for (const fs::path library : values_after(frontend, "-mlink-builtin-bitcode")) {
      if (library.filename() == "ocml.bc" && m_toolchain.device_libraries.empty()) {
        m_toolchain.device_libraries = library.parent_path();
      }
    }
    for (const char* flag :
         {"-idirafter", "-isystem", "-internal-isystem", "-internal-externc-isystem"}) {
      for (const fs::path folder : values_after(frontend, flag)) {
        if (is_file(folder / "hip/hip_runtime.h")) m_roots.push_back(folder.parent_path());
      }
    }
  }

  void find_linker() {
    const fs::path beside = fs::path(m_toolchain.clang).replace_filename("ld.lld");
    m_toolchain.linker =
        is_executable(beside) ? beside.string() : find_program("ld.lld").value_or("");
    m_toolchain.pins.push_back(pin(beside));
    add_part(m_toolchain.linker);
  }

  void find_device_libraries() {
    const std::string resources =
        format("{}/../lib/clang/{}", fs::path(m_toolchain.clang).parent_path().string(),
               m_toolchain.clang_major);
    for (const std::string& prefix :
         {m_roots[0], m_roots[0] + "/lib", m_roots[0] + "/lib/llvm",
          m_roots[0] + "/lib/x86_64-linux-gnu", resources, resources + "/lib"}) {
      if (m_toolchain.device_libraries.empty() && is_file(prefix + "/amdgcn/bitcode/ocml.bc")) {
        m_toolchain.device_libraries = prefix + "/amdgcn/bitcode";
      }
    }
    if (m_toolchain.device_libraries.empty()) {
      fail_missing("amdgcn/bitcode/ocml.bc; install rocm-device-libs or set HIP_DEVICE_LIB_PATH");
    }
    for (const char* name : {"/ocml.bc", "/ockl.bc", "/hip.bc"})
      add_part(m_toolchain.device_libraries + name);
    m_toolchain.pins.push_back(pin(m_toolchain.device_libraries));
  }

  void read_hip_version() {
    if (m_toolchain.prelude_library.empty()) return;
    HipVersion& version = m_toolchain.hip_version;
    const fs::path library = fs::canonical(m_toolchain.prelude_library);
    // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): missing parts stay zero.
    std::sscanf(library.filename().c_str(), "libhiprtc-builtins.so.%u.%u.%u", &version.major,
                &version.minor, &version.patch);
    // AMD's packages put the ROCm release in the file name and HIP's own numbers here.
    for (const std::string& line :
         split(try_read_file(m_roots[0] + "/share/hip/version").value_or(""), "\r\n")) {
      for (const auto& [key, part] : {std::pair{"HIP_VERSION_MAJOR=", &version.major},
                                      {"HIP_VERSION_MINOR=", &version.minor},
                                      {"HIP_VERSION_PATCH=", &version.patch}}) {
        if (line.starts_with(key)) *part = std::strtoul(&line[line.find('=') + 1], nullptr, 10);
      }
    }
  }

  // Headers count only where they lie with the runtime: others belong to another ROCm.
  void find_headers(const std::string& root) {
    if (!m_toolchain.include_folder.empty() || !m_toolchain.prelude_library.starts_with(root))
      return;
    m_toolchain.pins.push_back(pin(root + "/include/hip/hip_runtime.h"));
    if (m_toolchain.pins.back().stamp) m_toolchain.include_folder = root + "/include";
  }

  Toolchain m_toolchain;
  Strings m_roots;
  std::vector<Digest> m_digests;
};

Toolchain probe_nvidia(const ToolchainLocation& location) {
  Toolchain toolchain{location};
  toolchain.vendor_library = find_library({location.root}, "libnvrtc.so");
  if (toolchain.vendor_library.empty()) {
    fail(ErrorKind::toolchain,
         "the CUDA folder chosen by {} has no lib64/libnvrtc.so or lib/libnvrtc.so; install NVRTC "
         "or set CUDA_PATH",
         location.reason);
  }
  if (is_file(location.root + "/include/cuda_fp16.h"))
    toolchain.include_folder = location.root + "/include";
  toolchain.pins = {pin(toolchain.vendor_library), pin(location.root + "/include/cuda_fp16.h")};
  toolchain.fingerprint = sample_digest(toolchain.vendor_library);
  return toolchain;
}

}  // namespace

Toolchain probe(const ToolchainLocation& location) {
  return location.vendor == Vendor::amd ? AmdProbe(location).run() : probe_nvidia(location);
}

}  // namespace hipjit

// Compiling for an AMD GPU with the flags and the prelude of the toolchain's own hipRTC.
#include "code_object/elf.hpp"
#include "engines/clang/clang_target.hpp"
#include "engines/clang/prelude/leading_includes.hpp"
#include "engines/remedies.hpp"
#include "support/os/file.hpp"
#include "support/serialize.hpp"

namespace hipjit {
namespace {

const std::string k_stand_in_folder = k_prelude_folder + "/include";
constexpr std::string_view k_platform_folder = "hipjit/kernels/platform/amd/";

// Without hipRTC's prelude, a source gets the real header, as it is outside hipRTC.
constexpr std::string_view k_stand_in =
    R"(#if !defined(__HIPCC_RTC__) || defined(__HIPJIT_INSTALLED_HEADERS)
#pragma push_macro("__HIPCC_RTC__")
#undef __HIPCC_RTC__
#include_next <hip/{}>
#pragma pop_macro("__HIPCC_RTC__")
#else
{}#endif
)";

struct HeldHeaders {
  std::string_view evidence;  ///< Text that is in the prelude if these headers are.
  std::string_view names;
};

constexpr HeldHeaders k_held_headers[] = {
    {"",
     "hip_common.h hip_fp16.h hip_vector_types.h math_functions.h device_functions.h "
     "amd_detail/amd_hip_runtime.h amd_detail/amd_hip_common.h amd_detail/amd_hip_fp16.h "
     "amd_detail/amd_hip_vector_types.h amd_detail/amd_math_functions.h "
     "amd_detail/amd_hip_atomic.h "
     "amd_detail/amd_device_functions.h amd_detail/amd_warp_functions.h amd_detail/host_defines.h "
     "amd_detail/device_library_decls.h amd_detail/math_fwd.h amd_detail/hip_fp16_math_fwd.h"},
    {"struct hipChannelFormatDesc", "driver_types.h"},
    {"enum hipTextureAddressMode", "texture_types.h hip_texture_types.h"},
    {"enum hipSurfaceBoundaryMode", "surface_types.h"},
    {"enum hipDataType", "library_types.h"},
    {"hipCreateChannelDescHalf", "channel_descriptor.h amd_detail/amd_channel_descriptor.h"},
    {"struct hip_bfloat16", "hip_bfloat16.h amd_detail/amd_hip_bfloat16.h"},
    {"hipDoubleComplex", "hip_complex.h amd_detail/amd_hip_complex.h"},
    {"namespace cooperative_groups",
     "hip_cooperative_groups.h amd_detail/amd_hip_cooperative_groups.h"},
    {"HIP_PI_F", "hip_math_constants.h amd_detail/amd_hip_math_constants.h"},
};

std::string read_prelude(const std::string& library_path) {
  const std::string image = read_file(library_path);
  const ElfFile library(image);
  const ElfFile::Symbol* header = library.find_symbol("__hipRTC_header");
  const ElfFile::Symbol* size = library.find_symbol("__hipRTC_header_size");
  if (header == nullptr || size == nullptr) {
    fail(ErrorKind::toolchain, "'{}' does not hold hipRTC's built-in header", library_path);
  }
  // The symbols come from assembly and have no sizes of their own.
  ElfFile::Symbol sized = *size;
  sized.size = sizeof(std::uint32_t);
  const auto length = decode<std::uint32_t>(library.contents_of(sized));
  sized = *header;
  sized.size = length;

  // Without its line markers, diagnostics give places in this very text.
  std::string prelude;
  for (std::string_view rest = library.contents_of(sized); !rest.empty();) {
    const std::string_view line = take_line(rest);
    const bool is_marker =
        line.size() > 2 && line.starts_with("# ") && line[2] >= '0' && line[2] <= '9';
    prelude.append(is_marker ? "" : line).append("\n");
  }
  // Host code beside the kernels, which hipcc accepts, makes launch shapes too.
  return replace_all(prelude, "__attribute__((device)) dim3(",
                     "__attribute__((device, host)) dim3(");
}

class AmdTarget : public ClangTarget {
 public:
  AmdTarget(const Toolchain& toolchain, const Handshake& handshake)
      : m_toolchain(toolchain), m_prelude(read_prelude(toolchain.prelude_library)) {
    add_directive_names(m_prelude, m_tested_macros);
    for (const FileView& header : handshake.builtin_headers) {
      if (header.name.starts_with(format("{}extras/", k_platform_folder)))
        m_extras.push_back(header);
      if (header.name.starts_with(format("{}stand_ins/", k_platform_folder)))
        m_stand_ins.push_back(header);
    }
  }

  Strings driver_arguments(const Request& request) const override {
    if (contains(request.target.text(), ",")) {
      fail(ErrorKind::invalid_argument,
           "a program is compiled for one architecture at a time, not for '{}'", request.target);
    }
    const auto [major, minor, patch] = m_toolchain.hip_version;
    Strings arguments = {"-x",
                         "hip",
                         "--cuda-device-only",
                         "--offload-arch=" + request.target.text(),
                         "-O3",
                         major < 7 ? "-std=c++14" : "-std=c++17",
                         "-nogpuinc",
                         "-fuse-cuid=none",
                         "--hip-device-lib-path=" + m_toolchain.device_libraries,
                         format("--hip-version={}.{}.{}", major, minor, patch),
                         format("-DHIP_VERSION_MAJOR={}", major),
                         format("-DHIP_VERSION_MINOR={}", minor),
                         format("-DHIP_VERSION_PATCH={}", patch),
                         "-Wno-missing-prototypes"};
    if (!has(request.options, "--hiprtc-no-builtin-header"))
      arguments.emplace_back("-D__HIPCC_RTC__");
    if (m_toolchain.hip_version < HipVersion{5, 3}) arguments.emplace_back("-mcumode");
    // A Clang newer than the runtime would otherwise emit what that cannot load.
    if (major < 7)
      arguments.emplace_back(major < 6 ? "-mcode-object-version=4" : "-mcode-object-version=5");
    // The newer driver leaves code generation to link time.
    if (m_toolchain.clang_major >= 20) arguments.emplace_back("--no-offload-new-driver");
    // Clang 21 and later leave out libraries that older device libraries and preludes still need.
    if (m_toolchain.clang_major >= 21) {
      const Strings flags = parse_options(request.options, Dialect::clang).flags;
      const bool flushes = has(flags, "-fgpu-flush-denormals-to-zero") ||
                           has(flags, "-fcuda-flush-denormals-to-zero");
      for (const char* name : {"hip", flushes ? "oclc_daz_opt_on" : "oclc_daz_opt_off",
                               "oclc_correctly_rounded_sqrt_on"}) {
        const std::string path = format("{}/{}.bc", m_toolchain.device_libraries, name);
        if (is_file(path))
          append(arguments, {"-Xclang", "-mlink-builtin-bitcode", "-Xclang", path});
      }
    }
    const std::string& headers = m_toolchain.include_folder;
    if (!headers.empty() && headers != "/usr/include") append(arguments, {"-isystem", headers});
    return arguments;
  }

  Strings search_path() const override { return {"-I", k_stand_in_folder}; }

  void add_permanent_files(VirtualFiles& files) const override {
    files.refer(k_prelude_path, m_prelude);
    const auto stand_in = [&](std::string_view name, std::string_view contents) {
      files.add(format("{}/hip/{}", k_stand_in_folder, name), format(k_stand_in, name, contents));
    };
    for (const FileView& header : m_stand_ins) {
      stand_in(header.name.substr(header.name.rfind('/') + 1),
               format("#include <{}>\n", header.name));
    }
    for (const HeldHeaders& held : k_held_headers) {
      if (!contains(m_prelude, held.evidence)) continue;
      for (const std::string& name : split(held.names, " ")) stand_in(name, "");
    }
  }

  std::string prelude(const PreludeChoice& choice) const override {
    if (!choice.builtin_header) return {};
    if (choice.installed_headers)
      return format("#include <{}installed_headers.hpp>\n", k_platform_folder);
    std::set<std::string> hidden = choice.hidden_types;
    hidden.insert(choice.hidden_functions.begin(), choice.hidden_functions.end());
    if (choice.standard_library) hidden.insert({"std", "int64_t", "uint64_t"});

    std::string lines = format("#include <{}before_prelude.hpp>\n", k_platform_folder);
    for (const std::string& name : hidden) lines += format("#define {0} __hipjit_{0}\n", name);
    lines += format("#include \"{}\"\n#include <{}instantiate_indices.hpp>\n", k_prelude_path,
                    k_platform_folder);
    for (const std::string& name : hidden) lines += format("#undef {}\n", name);
    if (choice.standard_library)
      lines += format("#include <{}standard_library.hpp>\n", k_platform_folder);
    // A template loses to the source's own function wherever that one matches exactly.
    for (const std::string& name : choice.hidden_functions) {
      lines += format(
          "template <class... A> __device__ __attribute__((always_inline)) inline auto {0}(A... "
          "a)\n"
          "    -> decltype(__hipjit_{0}(a...)) {{ return __hipjit_{0}(a...); }}\n",
          name);
    }
    return lines;
  }

  bool tests_macro(const std::string& name, const PreludeChoice& choice) const override {
    return m_tested_macros.contains(name) ||
           (choice.standard_library && is_standard_library_switch(name));
  }

  PreludeChoice mend(const PreludeChoice& choice, const std::string& log,
                     const Options& options) const override {
    return mend_prelude(choice, log,
                        {m_prelude, m_extras, options, !m_toolchain.include_folder.empty()});
  }

  ToolResult link(ClangTools& tools, const Strings& objects) const override {
    return tools.run_linker(objects, {"-shared", "--no-undefined"});
  }

 private:
  Toolchain m_toolchain;
  std::string m_prelude;
  NameSet m_tested_macros;
  std::vector<FileView> m_extras;
  std::vector<FileView> m_stand_ins;
};

}  // namespace

std::unique_ptr<ClangTarget> make_amd_target(const Toolchain& toolchain,
                                             const Handshake& handshake) {
  return std::make_unique<AmdTarget>(toolchain, handshake);
}

}  // namespace hipjit

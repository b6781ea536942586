// The vendor engine for NVIDIA: NVRTC behind kernels/platform/nvidia/prelude.hpp.
#include "compile/engines/vendor_rtc.hpp"
#include "support/error.hpp"

namespace hipjit {
namespace {

constexpr std::string_view k_include_folder = "hipjit/kernels/platform/nvidia/include/";
constexpr std::string_view k_macros_header = "hipjit-options.h";

class NvrtcEngine : public Engine {
 public:
  NvrtcEngine(const Toolchain& toolchain, const Greeting& greeting)
      : m_nvrtc(toolchain.vendor_library, "nvrtc"), m_headers(greeting.builtin_headers) {
    for (const FileView& header : greeting.builtin_headers) {
      if (header.name.starts_with(k_include_folder))
        m_headers.push_back({header.name.substr(k_include_folder.size()), header.text});
    }
  }

  void compile(const Job& job, Artifact& artifact, DependencyRecorder& files) override {
    const Request& request = job.request;
    if (request.output == OutputKind::bitcode || !request.link_inputs.empty()) {
      fail(ErrorKind::invalid_argument, "bitcode and linking are for AMD targets, not for {}",
           request.target);
    }
    const Options options = parse_options(request.options, Dialect::nvrtc);
    artifact.log = options.warnings;

    const bool wants_ptx =
        request.output == OutputKind::assembly || request.target.starts_with("compute_");
    VendorRtc::Program program{std::string(without_byte_order_mark(request.source)), m_headers,
                               options.flags, wants_ptx ? "PTX" : "CUBIN"};
    for (const NamedText& header : request.headers)
      program.headers.push_back({header.name, header.text});
    // The user's macros follow the prelude, so that they cannot leak into it.
    std::string macros;
    for (const Macro& macro : options.macros) macros += macro.as_directive();
    program.headers.push_back({k_macros_header, macros});

    append(program.options, {"--gpu-architecture=" + request.target, "-D__HIP_PLATFORM_NVIDIA__",
                             "-D__HIPCC_RTC__", "--device-int128", "--no-source-include"});
    if (options.builtin_header)
      program.options.emplace_back("--pre-include=hipjit/kernels/platform/nvidia/prelude.hpp");
    program.options.push_back(text("--pre-include={}", k_macros_header));
    for (const std::string& file : options.forced_includes)
      program.options.push_back("--pre-include=" + file);
    for (size_t i = 1; i < options.search_path.size(); i += 2)
      program.options.push_back("--include-path=" + options.search_path[i]);
    if (!job.toolchain.include_folder.empty())
      program.options.push_back("--include-path=" + job.toolchain.include_folder);
    if (options.default_device) program.options.emplace_back("-default-device");
    if (options.max_registers > 0)
      program.options.push_back(text("--maxrregcount={}", options.max_registers));
    m_nvrtc.compile(request, program, artifact, files);
  }

 private:
  VendorRtc m_nvrtc;
  std::vector<FileView> m_headers;
};

}  // namespace

std::unique_ptr<Engine> make_nvrtc_engine(const Toolchain& toolchain, const Greeting& greeting) {
  return std::make_unique<NvrtcEngine>(toolchain, greeting);
}

}  // namespace hipjit

// Compiling HIP for the host: as C++ behind kernels/platform/cpu/prelude.hpp, to a shared object.
#include "compile/engines/clang_target.hpp"
#include "compile/engines/source_scan.hpp"
#include "support/error.hpp"

namespace hipjit {
namespace {

constexpr std::string_view k_folder = "hipjit/kernels/platform/cpu/";

class CpuTarget : public ClangTarget {
 public:
  explicit CpuTarget(const Greeting& greeting) {
    for (const FileView& header : greeting.builtin_headers) {
      if (header.name.starts_with(k_folder)) add_directive_names(header.text, m_tested_macros);
    }
  }

  Strings driver_arguments(const Request& request) const override {
    Strings arguments = {"-x",
                         "c++",
                         "-std=c++17",
                         "-O3",
                         "-march=native",
                         "-fPIC",
                         "-fno-exceptions",
                         "-fno-math-errno",
                         "-ffp-contract=fast",
                         "-D__HIPCC_RTC__",
                         "-DHIPJIT_PLATFORM_CPU"};
    if (request.target == "cpu:wave32" || request.target == "cpu:wave64") {
      arguments.push_back("-DHIPJIT_CPU_WAVE_SIZE=" + request.target.substr(8));
    } else if (request.target != "cpu") {
      fail(ErrorKind::invalid_argument,
           "unknown target '{}'; the host's are cpu, cpu:wave32 and cpu:wave64", request.target);
    }
    return arguments;
  }

  Strings search_path() const override {
    return {"-I", text("{}/{}include", k_builtin_folder, k_folder)};
  }

  std::string prelude(const PreludeChoice& /*choice*/) const override {
    return text("#include <{}prelude.hpp>\n", k_folder);
  }

  bool tests_macro(const std::string& name, const PreludeChoice& /*choice*/) const override {
    return m_tested_macros.contains(name) || is_standard_library_switch(name);
  }

  ToolResult link(ClangTools& tools, const Strings& objects) const override {
    return tools.run_linker(objects, {"-shared", "-Bsymbolic"});
  }

 private:
  NameSet m_tested_macros;
};

}  // namespace

std::unique_ptr<ClangTarget> make_cpu_target(const Toolchain& /*toolchain*/,
                                             const Greeting& greeting) {
  return std::make_unique<CpuTarget>(greeting);
}

}  // namespace hipjit

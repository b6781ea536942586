#include <unistd.h>
#include <hipjit/inspect.hpp>

#include <filesystem>
#include <nlohmann/json.hpp>

#include "command.hpp"
#include "compile/toolchains.hpp"
#include "support/demangle.hpp"
#include "support/error.hpp"
#include "support/os/file.hpp"
#include "support/os/process.hpp"

namespace hipjit::cli {
namespace {

std::string disassembly(const std::string& code, const Target& target) {
  const bool is_amd = target.is_amd();
  const Toolchain toolchain = toolchain_for(target.platform());
  const std::string name = is_amd ? "llvm-objdump" : "nvdisasm";
  const std::string beside =
      is_amd ? std::filesystem::path(toolchain.clang).replace_filename(name).string()
             : toolchain.root + "/bin/" + name;
  const auto program = is_executable(beside) ? beside : find_program(name);
  if (!program)
    fail(ErrorKind::toolchain, "disassembling needs {}, which is neither at '{}' nor on PATH", name,
         beside);

  const Descriptor file = memory_file("code", code);
  Command command{{*program, "/proc/self/fd/3"}, {}, {{file.get(), 3}}};
  append(command.arguments,
         is_amd ? Strings{"--disassemble", "--demangle", "--mcpu=" + target.processor()}
                : Strings{"--print-code"});
  return replace_all(output_of(command), "/proc/self/fd/3:\t", "");
}

nlohmann::ordered_json to_json(const CodeReport& report) {
  auto kernels = nlohmann::ordered_json::array();
  for (const KernelReport& kernel : report.kernels) {
    kernels.push_back({{"name", demangled(kernel.symbol)},
                       {"symbol", kernel.symbol},
                       {"vector_registers", kernel.vector_registers},
                       {"scalar_registers", kernel.scalar_registers},
                       {"vector_spills", kernel.vector_spills},
                       {"scalar_spills", kernel.scalar_spills},
                       {"scratch_bytes", kernel.scratch_bytes},
                       {"shared_bytes", kernel.shared_bytes},
                       {"wave_size", kernel.wave_size},
                       {"waves", kernel.waves},
                       {"most_waves", kernel.most_waves}});
  }
  return {{"target", report.target}, {"kernels", kernels}};
}

std::string to_table(const CodeReport& report) {
  std::string table =
      format("target {}\n\nregisters  scalar  spills  scratch  shared  occupancy  kernel\n",
             report.target);
  for (const KernelReport& kernel : report.kernels) {
    table += format("{:>9}  {:>6}  {:>6}  {:>7}  {:>6}  {:>9}  {}\n", kernel.vector_registers,
                    kernel.scalar_registers, kernel.vector_spills + kernel.scalar_spills,
                    kernel.scratch_bytes, kernel.shared_bytes,
                    format("{}/{}", kernel.waves, kernel.most_waves), demangled(kernel.symbol));
  }
  return table;
}

}  // namespace

int run_inspect(const Arguments& arguments) {
  cxxopts::Options options(
      "hipjit inspect",
      "Show each kernel's registers, spills, memory in bytes, and occupancy in waves.");
  options.add_options()("file", "", cxxopts::value<std::string>())(
      "d,disassemble", "Also list the instructions")("json", "Report as JSON");
  options.positional_help("CODE_OBJECT").parse_positional("file");
  const auto parsed =
      parse(options, arguments,
            "  hipjit inspect saxpy.hsaco\n  hipjit inspect --disassemble saxpy.hsaco\n");
  if (!parsed) return 0;
  if (parsed->count("file") == 0) fail(ErrorKind::invalid_argument, "no code object is given");

  const std::string code = read_file((*parsed)["file"].as<std::string>());
  const CodeReport report = inspect(code);
  const std::string listing =
      parsed->count("disassemble") > 0 ? disassembly(code, report.target) : "";
  if (parsed->count("json") == 0) {
    print(to_table(report) + listing);
    return 0;
  }
  auto json = to_json(report);
  if (!listing.empty()) json["disassembly"] = listing;
  print_json(json);
  return 0;
}

}  // namespace hipjit::cli

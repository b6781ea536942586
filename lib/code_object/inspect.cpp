#include <elf.h>
#include <hipjit/inspect.hpp>

#include <nlohmann/json.hpp>

#include "code_object/elf.hpp"
#include "code_object/kernel_symbols.hpp"
#include "code_object/offload_bundle.hpp"
#include "support/serialize.hpp"
#include "target/target.hpp"

namespace hipjit {
namespace {

unsigned round_up(unsigned value, unsigned step) {
  return (std::max(value, 1U) + step - 1) / step * step;
}

unsigned waves_within(const RegisterFile& file, unsigned registers) {
  return std::min(file.most_waves,
                  file.registers / round_up(std::min(registers, file.registers), file.granule));
}

KernelReport amd_kernel(const nlohmann::json& metadata, const Architecture& architecture) {
  KernelReport kernel{metadata.at(".name"),
                      metadata.at(".vgpr_count"),
                      metadata.at(".sgpr_count"),
                      metadata.value(".vgpr_spill_count", 0U),
                      metadata.value(".sgpr_spill_count", 0U),
                      metadata.at(".private_segment_fixed_size"),
                      metadata.at(".group_segment_fixed_size"),
                      metadata.at(".wavefront_size") == 32 ? 32U : 64U};
  // A wave of twice the usual width takes two registers for one.
  const unsigned width = std::max(kernel.wave_size / architecture.wave_size, 1U);
  const RegisterFile& file = architecture.register_file;
  kernel.most_waves = file.most_waves;
  kernel.waves = waves_within(file, std::min(kernel.vector_registers, file.registers) * width);
  if (architecture.wave_size == 64)
    kernel.waves =
        std::min(kernel.waves, std::max(7U, 800 / std::max(kernel.scalar_registers, 1U)));
  if (kernel.shared_bytes > 0) {
    const unsigned block_waves =
        round_up(metadata.at(".max_flat_workgroup_size"), kernel.wave_size) / kernel.wave_size;
    kernel.waves =
        std::min(kernel.waves, round_up(unsigned(architecture.shared_memory_per_multiprocessor) /
                                            kernel.shared_bytes * block_waves,
                                        4) /
                                   4);
  }
  return kernel;
}

CodeReport inspect_amd(const ElfFile& file) {
  try {
    const auto metadata = nlohmann::json::from_msgpack(
        file.find_note(k_amd_note_owner, k_amd_metadata_note).value_or(""), /*strict=*/false);
    const std::string triple = metadata.at("amdhsa.target");
    CodeReport report{target_in(triple).text()};
    for (const auto& kernel : metadata.at("amdhsa.kernels")) {
      report.kernels.push_back(amd_kernel(kernel, Target(report.target).architecture()));
    }
    return report;
  } catch (const nlohmann::json::exception& error) {
    fail(ErrorKind::invalid_argument, "the code object's metadata is missing or malformed: {}",
         error.what());
  }
}

// The section .nv.info is a list of: format, attribute, 16-bit value or size, and for format 4 that
// many bytes. A function's attributes are its symbol's index and a 32-bit value.
unsigned nvidia_attribute(const ElfFile& file, std::uint8_t wanted, std::uint32_t symbol) {
  const auto info = std::ranges::find(file.sections(), ".nv.info", &ElfFile::Section::name);
  for (Decoder list(info == file.sections().end() ? "" : info->contents); !list.at_end();) {
    const auto [format, attribute] = list.next<std::array<std::uint8_t, 2>>();
    const auto size = list.next<std::uint16_t>();
    if (format != 4) continue;
    Decoder value(list.take(size));
    if (attribute == wanted && value.next<std::uint32_t>() == symbol)
      return value.next<std::uint32_t>();
  }
  return 0;
}

CodeReport inspect_nvidia(const ElfFile& file) {
  constexpr std::uint8_t k_register_count = 0x2f;
  constexpr std::uint8_t k_stack_size = 0x12;
  const unsigned capability = (file.abi_version() >= 8 ? file.flags() >> 8 : file.flags()) & 0xff;
  CodeReport report{format("sm_{}", capability)};
  const RegisterFile registers = Target(report.target).architecture().register_file;
  for (std::uint32_t index = 0; index < file.symbols().size(); ++index) {
    const ElfFile::Symbol& symbol = file.symbols()[index];
    if (symbol.type != STT_FUNC || (symbol.other & k_nvidia_kernel_flag) == 0) continue;
    KernelReport kernel{.symbol = std::string(symbol.name),
                        .vector_registers = nvidia_attribute(file, k_register_count, index),
                        .scratch_bytes = nvidia_attribute(file, k_stack_size, index),
                        .wave_size = 32,
                        .most_waves = 4 * registers.most_waves};
    const auto shared =
        std::ranges::find(file.sections(), ".nv.shared." + kernel.symbol, &ElfFile::Section::name);
    // From sm_90 on, the section begins with the system's own kilobyte.
    const std::uint64_t reserved = capability >= 90 ? 1024 : 0;
    if (shared != file.sections().end())
      kernel.shared_bytes = shared->size - std::min(shared->size, reserved);
    kernel.waves = 4 * waves_within(registers, kernel.vector_registers);
    report.kernels.push_back(std::move(kernel));
  }
  return report;
}

}  // namespace

CodeReport inspect(std::string_view code) {
  const ElfFile file(code);
  if (file.machine() == EM_AMDGPU) return inspect_amd(file);
  if (file.machine() == EM_CUDA) return inspect_nvidia(file);
  fail(ErrorKind::invalid_argument,
       "this is neither an AMD code object nor a cubin; host code has no kernel resources");
}

}  // namespace hipjit

#include <elf.h>
#include <hipjit/inspect.hpp>

#include <nlohmann/json.hpp>

#include "code_object/elf.hpp"
#include "code_object/kernel_symbols.hpp"
#include "support/serialize.hpp"
#include "support/text.hpp"

namespace hipjit {
namespace {

unsigned round_up(unsigned value, unsigned step) {
  return (std::max(value, 1U) + step - 1) / step * step;
}

/// One SIMD's share of a compute unit, as in LLVM's AMDGPUBaseInfo.
struct AmdSimd {
  unsigned most_waves;
  unsigned vector_registers;
  unsigned register_granule;
  unsigned shared_bytes;  ///< Of the four SIMDs together.
  bool has_scalar_limit;
};

AmdSimd simd_of(const std::string& processor, unsigned wave_size) {
  if (processor == "gfx950") return {8, 512, 8, 160 << 10, true};
  if (processor == "gfx90a" || processor.starts_with("gfx94")) return {8, 512, 8, 64 << 10, true};
  if (!processor.starts_with("gfx1")) return {10, 256, 4, 64 << 10, true};
  const unsigned halves = wave_size / 32;
  if (processor.starts_with("gfx101")) return {20, 1024 / halves, 8 / halves, 128 << 10, false};
  const bool is_large = has({"gfx1100", "gfx1101", "gfx1151", "gfx1200", "gfx1201"}, processor);
  return {16, (is_large ? 1536 : 1024) / halves, (is_large ? 24 : 16) / halves, 128 << 10, false};
}

KernelReport amd_kernel(const nlohmann::json& metadata, const std::string& processor) {
  KernelReport kernel{metadata.at(".name"),
                      metadata.at(".vgpr_count"),
                      metadata.at(".sgpr_count"),
                      metadata.value(".vgpr_spill_count", 0U),
                      metadata.value(".sgpr_spill_count", 0U),
                      metadata.at(".private_segment_fixed_size"),
                      metadata.at(".group_segment_fixed_size"),
                      metadata.at(".wavefront_size") == 32 ? 32U : 64U};
  const AmdSimd simd = simd_of(processor, kernel.wave_size);
  kernel.most_waves = simd.most_waves;
  kernel.waves = std::min(
      simd.most_waves, simd.vector_registers /
                           std::max(1U, round_up(kernel.vector_registers, simd.register_granule)));
  if (simd.has_scalar_limit)
    kernel.waves =
        std::min(kernel.waves, std::max(7U, 800 / std::max(kernel.scalar_registers, 1U)));
  if (kernel.shared_bytes > 0) {
    const unsigned block_waves =
        round_up(metadata.at(".max_flat_workgroup_size"), kernel.wave_size) / kernel.wave_size;
    kernel.waves = std::min(kernel.waves,
                            round_up(simd.shared_bytes / kernel.shared_bytes * block_waves, 4) / 4);
  }
  return kernel;
}

CodeReport inspect_amd(const ElfFile& file) {
  try {
    const auto metadata = nlohmann::json::from_msgpack(
        file.find_note(k_amd_note_owner, k_amd_metadata_note).value_or(""), /*strict=*/false);
    const std::string triple = metadata.at("amdhsa.target");
    CodeReport report{triple.substr(triple.rfind("--") + 2)};
    for (const auto& kernel : metadata.at("amdhsa.kernels")) {
      report.kernels.push_back(
          amd_kernel(kernel, report.target.substr(0, report.target.find(':'))));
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
  const bool is_large =
      capability < 75 || capability == 80 || (capability >= 90 && capability < 110);
  CodeReport report{format("sm_{}", capability)};
  for (std::uint32_t index = 0; index < file.symbols().size(); ++index) {
    const ElfFile::Symbol& symbol = file.symbols()[index];
    if (symbol.type != STT_FUNC || (symbol.other & k_nvidia_kernel_flag) == 0) continue;
    KernelReport kernel{.symbol = std::string(symbol.name),
                        .vector_registers = nvidia_attribute(file, k_register_count, index),
                        .scratch_bytes = nvidia_attribute(file, k_stack_size, index),
                        .wave_size = 32,
                        .most_waves = is_large ? 64U : (capability == 75 ? 32U : 48U)};
    const auto shared =
        std::ranges::find(file.sections(), ".nv.shared." + kernel.symbol, &ElfFile::Section::name);
    // From sm_90 on, the section begins with the system's own kilobyte.
    const std::uint64_t reserved = capability >= 90 ? 1024 : 0;
    if (shared != file.sections().end())
      kernel.shared_bytes = shared->size - std::min(shared->size, reserved);
    // Each of a multiprocessor's four partitions has 512 registers for every lane.
    kernel.waves =
        std::min(kernel.most_waves, 4 * (512 / std::max(1U, round_up(kernel.vector_registers, 8))));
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

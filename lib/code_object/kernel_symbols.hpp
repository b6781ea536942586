// How each platform's ELF files mark their kernels.
#pragma once

#include <cstdint>
#include <string_view>

namespace hipjit {

/// The note that describes an AMD code object's kernels, in MessagePack.
constexpr std::string_view k_amd_note_owner = "AMDGPU";
constexpr std::uint32_t k_amd_metadata_note = 32;

/// An AMD kernel has a descriptor, whose symbol is the kernel's with this ending.
constexpr std::string_view k_amd_descriptor_suffix = ".kd";

/// In the st_other of an NVIDIA kernel's symbol.
constexpr std::uint8_t k_nvidia_kernel_flag = 0x10;

/// Where `__global__` puts a function on the CPU.
constexpr std::string_view k_cpu_kernel_section = "hipjit_kernels";

}  // namespace hipjit

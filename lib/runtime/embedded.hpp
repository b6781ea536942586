// What `hipjit compile --emit cpp` embeds, and load_module() reads: a HIP offload bundle, whose
// host entry, empty in hipcc's own, describes the kernels of the other entries.
//
//   magic     "hipjit-kernels\0" and a 16-bit version, 1
//   checksum  SHA-256 of the rest
//   the rest  for each entry, its target, checksum, and exports; as in serialize.hpp
//
// Module::code() is one ELF file, followed by the same description and that description's size in
// 64 bits. Loaders and other tools ignore what follows an ELF file.
#pragma once

#include "runtime/program.hpp"

namespace hipjit {

struct BuiltProgram {
  std::string target;
  int processor_level = 0;  ///< For CPU targets.
  Program program;
};

std::string pack_programs(const std::vector<BuiltProgram>& programs);

/// What Module::code() gives for a program that is loaded on `target`.
std::string with_description(const Program& program, const std::string& target);

/// The best program for a device. Throws if the bytes are damaged, or no program runs there.
Program unpack_program(std::string_view bytes, const std::string& target);

}  // namespace hipjit

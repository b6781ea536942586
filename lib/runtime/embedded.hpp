// What `hipjit compile --emit cpp` embeds, and load_module() reads: a HIP offload bundle, whose
// host entry, empty in hipcc's own, describes the kernels of the other entries.
//
//   magic     "hipjit-kernels\0" and a 16-bit version, 1
//   checksum  SHA-256 of the rest
//   the rest  for each entry, its target, checksum, and exports; as in serialize.hpp
#pragma once

#include "runtime/program.hpp"

namespace hipjit {

struct BuiltProgram {
  std::string target;
  int processor_level = 0;  ///< For CPU targets.
  Program program;
};

std::string pack_programs(const std::vector<BuiltProgram>& programs);

/// The best program for a device. Throws if the bytes are damaged, or no program runs there.
Program unpack_program(std::string_view bytes, const std::string& target);

}  // namespace hipjit

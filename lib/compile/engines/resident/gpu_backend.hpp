// Clang's optimisation and code generation for AMD GPUs, run on target machines that outlive a
// compile: building one costs as much as a small kernel.
#pragma once

#include <llvm/IR/Module.h>
#include <llvm/Target/TargetMachine.h>

#include <map>

#include "support/text.hpp"

namespace hipjit {

/// What Clang would take from its options.
struct BackendSettings {
  std::string processor;
  std::string features;
  std::uint8_t level = 3;
  bool unroll_loops = true;
  bool vectorize_loops = true;
  bool vectorize_straight_line = true;
  bool fuse_freely = false;
  bool unsafe_math = false;
  bool finite_math = false;
  bool approximate_functions = false;

  auto operator<=>(const BackendSettings&) const = default;
};

class GpuBackend {
 public:
  void optimise(llvm::Module& module, const BackendSettings& settings);

  /// The objects to link.
  Strings generate_code(llvm::Module& module, const BackendSettings& settings, unsigned threads);

 private:
  llvm::TargetMachine& machine_for(const BackendSettings& settings);

  std::map<BackendSettings, std::unique_ptr<llvm::TargetMachine>> m_machines;
};

}  // namespace hipjit

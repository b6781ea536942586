// Clang's optimisation and code generation for AMD GPUs, run on target machines that outlive a
// compile: building one costs as much as a small kernel.
#pragma once

#include <llvm/IR/Module.h>
#include <llvm/Target/TargetMachine.h>

#include <map>
#include <span>

#include "engines/clang/resident/module_parts.hpp"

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

/// Has a context note, rather than print, the back end's warnings and errors; Clang words them
/// better.
/// Loop pragmas that could not be obeyed are too common for that, and go to `missed_pragmas` if
/// given.
void hold_diagnostics(llvm::LLVMContext& context, Strings* missed_pragmas = nullptr);

class GpuBackend {
 public:
  GpuBackend();
  ~GpuBackend();

  void optimise(llvm::Module& module, const BackendSettings& settings);

  /// The objects to link; none if the back end has warnings or errors, which it does not print.
  Strings generate_code(llvm::Module& module, const BackendSettings& settings, unsigned threads);

  /// Call before destroying a module that code was generated for.
  void release_module();

  /// Builds ahead the passes that the next module with these settings will need.
  void prepare(const BackendSettings& settings);

 private:
  class Emitter;

  static void emit_parts(const std::string& bitcode, const std::vector<ModulePart>& parts,
                         std::span<std::unique_ptr<llvm::TargetMachine>> machines,
                         Strings& objects);

  /// One for each of `threads`, since a machine is not thread-safe.
  std::span<std::unique_ptr<llvm::TargetMachine>> machines_for(const BackendSettings& settings,
                                                               size_t threads);

  std::map<BackendSettings, std::vector<std::unique_ptr<llvm::TargetMachine>>> m_machines;
  std::unique_ptr<Emitter> m_ready;
  std::unique_ptr<Emitter> m_spent;
};

}  // namespace hipjit

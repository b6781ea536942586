// Clang's optimisation and code generation for AMD GPUs (its BackendUtil.cpp), for the flags that
// backend_flags.hpp admits. The target machines outlive a compile, since building one costs as much
// as a small kernel; each is kept only for the settings that it was built with. Code is generated
// in parallel and cached, for the parts that module_parts.hpp finds.
#pragma once

#include <llvm/IR/Module.h>
#include <llvm/Target/TargetMachine.h>

#include "library.hpp"

namespace hipjit::resident {

/// What Clang would take from its flags.
struct BackendSettings {
  struct {
    std::string triple;
    std::string processor;
    std::string features;
    Strings options;  ///< Those after -mllvm. The caller puts them into effect.
  } target;
  unsigned level = 3;
  bool unroll_loops = true;
  bool vectorize_loops = true;
  bool vectorize_straight_line = true;
  bool interchange_loops = false;
  bool fuse_freely = false;
  bool unsafe_math = false;
  bool no_infinities = false;
  bool no_nans = false;
  bool approximate_functions = false;

  /// Differs whenever the settings do.
  std::string text() const;
};

/// Has a context note the back end's diagnostics for generate_code(), and not print them.
void hold_diagnostics(llvm::LLVMContext& context);

class GpuBackend {
 public:
  GpuBackend();
  ~GpuBackend();

  void optimise(llvm::Module& module, const BackendSettings& settings, const Call& call);

  /// The result has the diagnostics that the module's context already held too.
  Generated generate_code(llvm::Module& module, const BackendSettings& settings, const Call& call);

  /// Call before destroying a module that code was generated for.
  void release_module();

  /// Builds ahead the passes that the next module with these settings will need.
  void prepare(const BackendSettings& settings);

  void forget_machines();

 private:
  class Emitter;
  using Machines = std::vector<std::unique_ptr<llvm::TargetMachine>>;

  /// At least one for each of `threads`, since a machine is not thread-safe.
  Machines& machines_for(const BackendSettings& settings, size_t threads);

  static Generated generate_part(const std::string& bitcode, llvm::TargetMachine& machine,
                                 const BackendSettings& settings, CodeCache* cache);

  std::map<std::string, Machines> m_machines;
  std::unique_ptr<Emitter> m_ready;
  std::unique_ptr<Emitter> m_spent;
};

}  // namespace hipjit::resident

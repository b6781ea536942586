// Gathers the kernels that calls would need on a target, without compiling or running them.
#pragma once

#include <hipjit/execution.hpp>

#include <map>

#include "algorithms/dispatch/kernel.hpp"
#include "algorithms/recorded/dry_run.hpp"
#include "compile/compiler.hpp"

namespace hipjit {

class KernelSurvey : public detail::DryRun {
 public:
  /// A plan may have to ask for the type of an expression. `compiler` answers, and must outlive
  /// the survey.
  KernelSurvey(const Target& target, const Compiler& compiler);

  /// A call with this policy only adds its kernels to the survey.
  Policy policy();

  /// For the CPU, the number of threads.
  void set_multiprocessors(unsigned count);

  /// Each once, in the order in which they were first needed.
  const std::vector<KernelSpec>& kernels() const { return m_kernels; }

  /// The indices in kernels() of those that were needed since this was last asked.
  std::vector<std::size_t> take_needed() { return std::exchange(m_needed, {}); }

  const DeviceProperties& properties() const override { return *m_properties; }
  void need(const KernelSpec& kernel) override;
  const Type& probe(const KernelSpec& question) override;

 private:
  const char* m_target;
  const Compiler& m_compiler;
  const DeviceProperties* m_properties;
  std::vector<KernelSpec> m_kernels;
  std::map<std::string, std::size_t, std::less<>> m_indices;  ///< By the kernel's key.
  std::vector<std::size_t> m_needed;
  std::map<std::string, const Type*, std::less<>> m_answers;
};

}  // namespace hipjit

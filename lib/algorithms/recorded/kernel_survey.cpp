#include "algorithms/recorded/kernel_survey.hpp"

#include <mutex>

#include "algorithms/dispatch/call.hpp"
#include "algorithms/dispatch/specialise.hpp"
#include "support/per_process.hpp"

namespace hipjit {

KernelSurvey::KernelSurvey(const Target& target, const Compiler& compiler)
    : m_target(par.compiling_for(target.processor()).target),
      m_compiler(compiler),
      m_properties(&typical_properties(m_target)) {}

Policy KernelSurvey::policy() {
  Policy policy;
  policy.target = m_target;
  policy.dry_run = this;
  return policy;
}

void KernelSurvey::set_multiprocessors(unsigned count) {
  // Tunings are remembered by the address of a target's text, so these are never freed.
  struct Devices {
    std::mutex mutex;
    std::map<std::pair<std::string, unsigned>, DeviceProperties> by_shape;
  };
  auto& devices = per_process<Devices>();
  const std::lock_guard lock(devices.mutex);
  const auto [device, is_new] = devices.by_shape.try_emplace({m_target, count}, *m_properties);
  if (is_new) device->second.multiprocessors = count;
  m_properties = &device->second;
}

void KernelSurvey::need(const KernelSpec& kernel) {
  auto known = m_indices.find(key_of(kernel));
  if (known == m_indices.end()) {
    known = m_indices.emplace(key_of(kernel), m_kernels.size()).first;
    m_kernels.push_back(kernel);
  }
  m_needed.push_back(known->second);
}

const Type& KernelSurvey::probe(const KernelSpec& question) {
  auto known = m_answers.find(key_of(question));
  if (known == m_answers.end())
    known = m_answers.emplace(key_of(question), &probed_type(question, m_target, m_compiler)).first;
  return *known->second;
}

}  // namespace hipjit

#include "algorithms/recorded/record_call.hpp"

#include "algorithms/recorded/kernel_survey.hpp"
#include "algorithms/recorded/stored_call.hpp"
#include "deploy/default_compiler.hpp"
#include "runtime/devices.hpp"

namespace hipjit {
namespace {

struct CallCollector : KernelSurvey {
  using KernelSurvey::KernelSurvey;

  std::vector<RecordedCall> calls;
};

RecordedCall on_its_device(DescribedCall call, const Policy& policy) {
  if (policy.target) return {std::move(call.description), policy.target};
  Backend* backend = policy.backend;
  bool has_host_memory = false;
  for (const CallArray& array : call.arrays) {
    if (!backend) backend = array.backend;
    if (!backend && array.address) backend = owner_of(first_byte(array));
    has_host_memory |= array.address != nullptr;
  }
  const bool is_on_host = !backend && has_host_memory;
  if (!backend) backend = is_on_host ? &host_backend() : &default_backend();
  return {std::move(call.description), Target(backend->properties().target).processor(),
          is_on_host};
}

}  // namespace

void note_call(EntryPoint entry_point, const Policy& policy, const void* const* arguments) {
  if (!policy.dry_run) {
    // One row today may be several tomorrow.
    journal_call(on_its_device(describe_call(entry_point, policy, arguments, Rows::any), policy));
  } else if (auto* const collector = dynamic_cast<CallCollector*>(policy.dry_run)) {
    collector->calls.push_back(
        on_its_device(describe_call(entry_point, policy, arguments, Rows::as_given), policy));
  }
}

std::vector<RecordedCall> calls_made_by(const Target& target,
                                        const std::function<void(const Policy&)>& make_calls) {
  CallCollector collector(target, default_compiler());
  make_calls(collector.policy());
  return std::move(collector.calls);
}

}  // namespace hipjit

#include "algorithms/recorded/compile_calls.hpp"

#include <mutex>
#include <set>

#include "algorithms/dispatch/specialise.hpp"
#include "algorithms/recorded/size_sweep.hpp"
#include "support/error.hpp"

namespace hipjit {
namespace {

struct NeededKernel {
  KernelSpec kernel;
  const RecordedCall* call;  ///< One that needs it; if possible, one that has not failed.
  std::string algorithm;
};

}  // namespace

std::vector<RecordedCall> for_targets(const std::vector<RecordedCall>& calls,
                                      const Strings& targets) {
  std::map<std::pair<std::string, Target>, RecordedCall> distinct;
  for (const RecordedCall& call : calls) {
    Strings wanted = targets.empty() ? Strings{call.target.text()} : targets;
    if (call.uses_host_memory) wanted.emplace_back("cpu");
    for (const Target target : wanted) {
      RecordedCall& kept = distinct[{call.description, target.processor()}];
      kept = {call.description, target.processor(), kept.uses_host_memory || call.uses_host_memory,
              kept.failed || call.failed};
    }
  }
  std::vector<RecordedCall> result;
  result.reserve(distinct.size());
  for (auto& [key, call] : distinct) result.push_back(std::move(call));
  return result;
}

CompiledCalls compile_calls(const std::vector<RecordedCall>& calls, const Compiler& compiler,
                            const ParallelLoop& in_parallel) {
  std::mutex mutex;
  std::set<std::string> failures;
  std::set<std::string> refusals;
  const auto attempt = [&](const RecordedCall& call, const std::string& algorithm,
                           const auto& work) {
    try {
      work();
    } catch (const Error& error) {
      const bool is_refusal = error.kind() == ErrorKind::invalid_argument;
      if (!is_refusal && error.kind() != ErrorKind::compilation) throw;
      if (call.failed) return;
      const std::lock_guard lock(mutex);
      (is_refusal ? refusals : failures)
          .insert(format("a call of {} {} for {}: {}\n", algorithm,
                         is_refusal ? "is refused" : "does not compile", call.target,
                         error.what()));
    }
  };

  std::map<std::pair<Target, std::string>, NeededKernel> by_key;
  in_parallel("planning", calls.size(), [&](std::size_t i) {
    const RecordedCall& call = calls[i];
    const StoredCall stored(call.description);
    KernelSurvey survey(call.target, compiler);
    attempt(call, stored.algorithm(), [&] { survey_every_size(stored, survey); });
    const std::lock_guard lock(mutex);
    for (const KernelSpec& kernel : survey.kernels()) {
      const NeededKernel needed{kernel, &call, stored.algorithm()};
      auto& kept =
          by_key.try_emplace({call.target, std::string(key_of(kernel))}, needed).first->second;
      if (kept.call->failed) kept.call = &call;
    }
  });

  std::vector<const NeededKernel*> kernels;
  kernels.reserve(by_key.size());
  for (const auto& [key, needed] : by_key) kernels.push_back(&needed);
  std::map<std::pair<std::string, Target>, Request> requests;
  in_parallel("compiling", kernels.size(), [&](std::size_t i) {
    const NeededKernel& needed = *kernels[i];
    attempt(*needed.call, needed.algorithm, [&] {
      compile_kernel(needed.kernel, needed.call->target.text(), compiler);
      Request request = request_for_kernel(needed.kernel, needed.call->target.text());
      const std::lock_guard lock(mutex);
      requests.try_emplace({request.source, request.target}, request);
    });
  });

  CompiledCalls compiled{.failures = {failures.begin(), failures.end()},
                         .refusals = {refusals.begin(), refusals.end()}};
  for (auto& [key, request] : requests) compiled.kernels.push_back(std::move(request));
  return compiled;
}

}  // namespace hipjit

// Under `hipjit run --record`, each entry point of the algorithms notes how it was called, so that
// `hipjit bundle` can plan the same call for every size and device.
#pragma once

#include <hipjit/execution.hpp>

#include <functional>
#include <type_traits>

#include "deploy/recordings/journal.hpp"

namespace hipjit {

/// The address of one of the functions in stored_call.cpp's table.
using EntryPoint = void (*)();

/// `arguments` point to the parameters that follow the policy.
void note_call(EntryPoint entry_point, const Policy& policy, const void* const* arguments);

inline bool is_recording() {
  static const bool answer = journal_wants_calls();
  return answer;
}

/// An entry point's first statement passes itself and all of its parameters.
template <class Result, class... Parameters>
void record_call(Result (*entry_point)(const Policy&, Parameters...), const Policy& policy,
                 std::type_identity_t<Parameters>... arguments) {
  if (!policy.dry_run && !is_recording()) [[likely]]
    return;
  const void* const addresses[] = {&arguments...};
  note_call(reinterpret_cast<EntryPoint>(entry_point), policy, addresses);
}

/// The calls that `make_calls` makes with the policy that it is given, which runs nothing. One that
/// has a single row is taken never to have more.
std::vector<RecordedCall> calls_made_by(const Target& target,
                                        const std::function<void(const Policy&)>& make_calls);

}  // namespace hipjit

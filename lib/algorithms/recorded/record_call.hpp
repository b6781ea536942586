// Under `hipjit run --record`, each entry point of the algorithms notes how it was called, so that
// `hipjit bundle` can plan the same call for every size and device.
#pragma once

#include <hipjit/execution.hpp>

#include <type_traits>

namespace hipjit {

/// An entry point's first statement passes itself and all of its parameters.
template <class Result, class... Parameters>
void record_call(Result (* /*entry_point*/)(const Policy&, Parameters...), const Policy& /*policy*/,
                 std::type_identity_t<Parameters>... /*arguments*/) {}

}  // namespace hipjit

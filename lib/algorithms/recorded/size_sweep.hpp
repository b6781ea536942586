// Finds every kernel that a call can need, by planning it for many sizes and devices.
//
// Plans sort sizes into a few classes, and planning takes about a microsecond. So the sweep tries
// a dense grid, and bisects wherever two neighbours need different kernels, in case a narrow class
// lies between them. tests/deploy/calls_test.cpp checks the result against random sizes: a plan
// that tells sizes apart in a new way may need the grid to follow.
#pragma once

#include "algorithms/recorded/kernel_survey.hpp"
#include "algorithms/recorded/stored_call.hpp"

namespace hipjit {

/// Sizes that the algorithm refuses are passed over. Throws if it refuses them all.
void survey_every_size(const StoredCall& call, KernelSurvey& survey);

}  // namespace hipjit

// Recordings of versions 1 and 2 hold the kernels that one run's algorithms happened to need. This
// works out which calls asked for them, so that they can be built like those of a new recording.
#pragma once

#include "deploy/recordings/recording.hpp"

namespace hipjit::migration {

/// Adds the calls to the recording. Returns, for each kernel that it cannot make sense of, why not.
Strings recover_calls(Recording& recording);

}  // namespace hipjit::migration

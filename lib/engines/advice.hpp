#pragma once

#include "worker/protocol.hpp"

namespace hipjit {

/// A failed compile's log, with notes that explain mistakes which the compiler words obscurely.
std::string with_advice(std::string log, const Job& job);

}  // namespace hipjit

// A kernel that is never launched. The type that it would return answers a question of the host's.
#pragma once

#include <hipjit/kernels/interface/kernel.hpp>

namespace hipjit::kernels {

/// `answer` is a ResultCode: see operands/probe.hpp.
template <class Answer>
struct Probe {
  using Config = CoreConfig;
  static constexpr const char* header = "kernels/interface/probe.hpp";

  const Answer& answer;

  template <const Config& config>
  HIPJIT_INLINE Answer execute() const {
    return answer;
  }
};

}  // namespace hipjit::kernels

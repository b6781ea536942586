// Switches between stacks on one thread, which is how a block's threads wait for each other.
//
// A context is the stack pointer under the registers that the x86-64 calling convention preserves.
// The C library's swapcontext would make a system call for the signal mask at each switch.
#pragma once

#include "platform/cpu/abi.hpp"

namespace hipjit::cpu {

struct Resumption {
  void* context;
  Word value;  ///< What its call of hipjit_cpu_stop returns, or its starting function receives.
};

/// A StopFunction: saves the caller's context, and resumes what hipjit_cpu_schedule chooses.
extern "C" Word hipjit_cpu_stop(void* scheduler, Word code, Word lanes, Word value,
                                unsigned source);
extern "C" Resumption hipjit_cpu_schedule(void* scheduler, Word code, Word lanes, Word value,
                                          unsigned source, void* context) noexcept;

/// A context that calls `function`, which must not return. `stack_top` is aligned to 16 bytes.
void* starting_context(void* stack_top, void (*function)(Word));

}  // namespace hipjit::cpu

#include "runtime/cpu/context_switch.hpp"

#include <cstdint>

// hipjit_cpu_stop ends with a jump and not a return. It resumes another thread, which is usually at
// an earlier stop, so a return would be mispredicted every time.
asm(R"(
  .text
  .p2align 4
  .globl hipjit_cpu_stop
  .hidden hipjit_cpu_stop
  .type hipjit_cpu_stop, @function
hipjit_cpu_stop:
  push %rbp
  push %rbx
  push %r12
  push %r13
  push %r14
  push %r15
  mov %rsp, %r9
  push %rax
  call hipjit_cpu_schedule
  mov %rax, %rsp
  mov %rdx, %rax
  mov %rdx, %rdi
  pop %r15
  pop %r14
  pop %r13
  pop %r12
  pop %rbx
  pop %rbp
  pop %rcx
  jmp *%rcx
  .size hipjit_cpu_stop, . - hipjit_cpu_stop
)");
constexpr int k_frame_words = 8;  // With a null return address for the function that starts.
constexpr int k_resume_word = 6;

namespace hipjit::cpu {

void* starting_context(void* stack_top, void (*function)(Word)) {
  auto* frame = static_cast<std::uintptr_t*>(stack_top) - k_frame_words;
  frame[k_frame_words - 1] = 0;
  frame[k_resume_word] = reinterpret_cast<std::uintptr_t>(function);
  return frame;
}

}  // namespace hipjit::cpu

#include "runtime/cpu/context_switch.hpp"

#include <cstdint>

// hipjit_cpu_stop ends with a jump and not a return. It resumes another thread, which is usually at
// an earlier stop, so a return would be mispredicted every time.
#if defined(__x86_64__)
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
#elif defined(__aarch64__)
asm(R"(
  .text
  .p2align 4
  .globl hipjit_cpu_stop
  .hidden hipjit_cpu_stop
  .type hipjit_cpu_stop, %function
hipjit_cpu_stop:
  stp x29, x30, [sp, #-160]!
  stp x19, x20, [sp, #16]
  stp x21, x22, [sp, #32]
  stp x23, x24, [sp, #48]
  stp x25, x26, [sp, #64]
  stp x27, x28, [sp, #80]
  stp d8, d9, [sp, #96]
  stp d10, d11, [sp, #112]
  stp d12, d13, [sp, #128]
  stp d14, d15, [sp, #144]
  mov x5, sp
  bl hipjit_cpu_schedule
  mov sp, x0
  mov x0, x1
  ldp x19, x20, [sp, #16]
  ldp x21, x22, [sp, #32]
  ldp x23, x24, [sp, #48]
  ldp x25, x26, [sp, #64]
  ldp x27, x28, [sp, #80]
  ldp d8, d9, [sp, #96]
  ldp d10, d11, [sp, #112]
  ldp d12, d13, [sp, #128]
  ldp d14, d15, [sp, #144]
  ldp x29, x30, [sp], #160
  ret
  .size hipjit_cpu_stop, . - hipjit_cpu_stop
)");
constexpr int k_frame_words = 20;
constexpr int k_resume_word = 1;
#else
#error "The CPU device has no context switch for this processor"
#endif

namespace hipjit::cpu {

void* starting_context(void* stack_top, void (*function)(Word)) {
  auto* frame = static_cast<std::uintptr_t*>(stack_top) - k_frame_words;
  frame[k_frame_words - 1] = 0;
  frame[k_resume_word] = reinterpret_cast<std::uintptr_t>(function);
  return frame;
}

}  // namespace hipjit::cpu

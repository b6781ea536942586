// Runs the test that its arguments name, or reports a skip if nothing can be compiled for the CPU
// devices, as on a machine that has only NVIDIA's toolkit.
#include <unistd.h>

#include <cstdio>

#include "compile/toolchains.hpp"
#include "support/error.hpp"

int main(int /*count*/, char** arguments) {
  constexpr int k_skipped = 77;
  try {
    hipjit::toolchain_for(hipjit::Platform::cpu);
  } catch (const hipjit::Error& error) {
    std::printf("skipped: %s\n", error.what());
    return k_skipped;
  }
  execvp(arguments[1], arguments + 1);
  std::perror(arguments[1]);
  return 1;
}

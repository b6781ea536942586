/* An application built on AMD's own header and library. */
#include <hip/hiprtc.h>
#include <stdio.h>

int main(void) {
  /* AMD's library cannot compile this header, so success shows whose library ran. */
  const char* source = "#include <cstdint>\n__global__ void k(std::uint8_t* p) { *p = 1; }";
  const char* option = "--offload-arch=gfx90a";
  hiprtcProgram program;
  size_t size = 0;
  if (hiprtcCreateProgram(&program, source, "k.hip", 0, NULL, NULL) != HIPRTC_SUCCESS ||
      hiprtcCompileProgram(program, 1, &option) != HIPRTC_SUCCESS ||
      hiprtcGetCodeSize(program, &size) != HIPRTC_SUCCESS) {
    return puts("refused") < 0;
  }
  return puts(size > 0 ? "compiled" : "empty") < 0;
}

/* A hipRTC that is not the drop-in, and compiles nothing. */
#include <hipjit/hiprtc.h>

const int other_hiprtc = 1;

hiprtcResult hiprtcCreateProgram(hiprtcProgram* program, const char* source, const char* name,
                                 int header_count, const char* const* header_texts,
                                 const char* const* header_names) {
  (void)program, (void)source, (void)name;
  (void)header_count, (void)header_texts, (void)header_names;
  return HIPRTC_ERROR_PROGRAM_CREATION_FAILURE;
}

hiprtcResult hiprtcCompileProgram(hiprtcProgram program, int count, const char* const* options) {
  (void)program, (void)count, (void)options;
  return HIPRTC_ERROR_INVALID_PROGRAM;
}

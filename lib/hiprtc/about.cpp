#include <hipjit/hiprtc.h>

/// Tells this library from AMD's, so that hipjit never takes itself for a compiler.
extern "C" HIPJIT_API const char hipjit_drop_in[] = HIPJIT_VERSION;

const char* hiprtcGetErrorString(hiprtcResult result) {
#define HIPJIT_NAME(enumerator) \
  case enumerator:              \
    return #enumerator
  switch (result) {
    HIPJIT_NAME(HIPRTC_SUCCESS);
    HIPJIT_NAME(HIPRTC_ERROR_OUT_OF_MEMORY);
    HIPJIT_NAME(HIPRTC_ERROR_PROGRAM_CREATION_FAILURE);
    HIPJIT_NAME(HIPRTC_ERROR_INVALID_INPUT);
    HIPJIT_NAME(HIPRTC_ERROR_INVALID_PROGRAM);
    HIPJIT_NAME(HIPRTC_ERROR_INVALID_OPTION);
    HIPJIT_NAME(HIPRTC_ERROR_COMPILATION);
    HIPJIT_NAME(HIPRTC_ERROR_BUILTIN_OPERATION_FAILURE);
    HIPJIT_NAME(HIPRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION);
    HIPJIT_NAME(HIPRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION);
    HIPJIT_NAME(HIPRTC_ERROR_NAME_EXPRESSION_NOT_VALID);
    HIPJIT_NAME(HIPRTC_ERROR_INTERNAL_ERROR);
    HIPJIT_NAME(HIPRTC_ERROR_LINKING);
  }
  return "Invalid HIPRTC error code";
}

hiprtcResult hiprtcVersion(int* major, int* minor) {
  if (major == nullptr || minor == nullptr) return HIPRTC_ERROR_INVALID_INPUT;
  // What every release of AMD's library reports.
  *major = 9;
  *minor = 0;
  return HIPRTC_SUCCESS;
}

#include <hipjit/version.h>

const char* hipjit_version() { return HIPJIT_VERSION; }

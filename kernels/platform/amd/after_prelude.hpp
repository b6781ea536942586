// Opens every source. Code can call these functions by symbol name alone, and Clang loads a
// precompiled definition only once something names it.
#pragma once

namespace __hipjit_load {
using ::__cxa_deleted_virtual;
using ::__cxa_pure_virtual;
using ::free;
using ::malloc;
#ifdef __HIPJIT_STANDARD_LIBRARY
using ::__divdc3;
using ::__divsc3;
using ::__muldc3;
using ::__mulsc3;
#endif
}  // namespace __hipjit_load

// Opens every source. Code can call these functions by symbol name alone, and Clang loads a
// precompiled definition only once something names it.
#pragma once

namespace __hipjit_load {
#ifndef __HIPJIT_INSTALLED_HEADERS  // Clang 24 has removed them from its own headers.
using ::__cxa_deleted_virtual;
using ::__cxa_pure_virtual;
#endif
using ::free;
using ::malloc;
#ifdef __HIPJIT_STANDARD_LIBRARY
using ::__divdc3;
using ::__divsc3;
using ::__muldc3;
using ::__mulsc3;
#endif
}  // namespace __hipjit_load

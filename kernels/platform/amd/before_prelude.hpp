// What hipRTC's built-in header needs from a Clang newer than its own.
#pragma once

#if !defined(__AMDGCN_WAVEFRONT_SIZE) && HIP_VERSION_MAJOR < 7
#define __AMDGCN_WAVEFRONT_SIZE __HIPJIT_WAVE_SIZE
#endif

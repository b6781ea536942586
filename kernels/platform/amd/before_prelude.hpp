// What hipRTC's built-in header needs from a Clang newer than its own.
#pragma once

#if !defined(__AMDGCN_WAVEFRONT_SIZE) && HIP_VERSION_MAJOR < 7
#if defined(__GFX8__) || defined(__GFX9__)
#define __AMDGCN_WAVEFRONT_SIZE 64
#else
#define __AMDGCN_WAVEFRONT_SIZE 32
#endif
#endif

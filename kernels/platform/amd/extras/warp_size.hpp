// From ROCm 7 on, warpSize is no constant. This replaces it for a source that needs one.
#pragma once
#pragma clang system_header

static constexpr int warpSize = __HIPJIT_WAVE_SIZE;

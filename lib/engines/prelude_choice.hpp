// The preludes that hipjit itself provides, for NVIDIA and the CPU.
#pragma once

#include "engines/clang/clang_target.hpp"

namespace hipjit {

/// Holds the <hip/...> headers of both, among the built-in headers.
constexpr std::string_view k_hip_headers_folder = "hipjit/kernels/platform/common/include/";

/// Includes the platform's prelude, without the names that the choice hides.
std::string platform_prelude(Platform platform, const PreludeChoice& choice);

/// Reads a log of Clang's or NVRTC's. Hides what the source turns out to define itself, and adds
/// the headers for what it uses with no #include.
PreludeChoice mend_platform_prelude(Platform platform, PreludeChoice choice, std::string_view log);

}  // namespace hipjit

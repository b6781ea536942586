#pragma once

#include "cache/settings.hpp"
#include "compile/request.hpp"
#include "toolchain/toolchain.hpp"

namespace hipjit {

/// The toolchain that compiles for `platform`. It is probed once, and again when its files change.
Toolchain toolchain_for(Platform platform,
                        const CacheSettings& cache = CacheSettings::from_environment());

std::optional<Toolchain> toolchain_if_any(Platform platform);

}  // namespace hipjit

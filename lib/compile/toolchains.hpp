#pragma once

#include "cache/settings.hpp"
#include "compile/request.hpp"
#include "toolchain/toolchain.hpp"

namespace hipjit {

/// The toolchain that compiles for `platform`. It is probed once, and again when its files change.
Toolchain toolchain_for(Platform platform, const Settings& settings = Settings::capture());

/// The same, with the probe kept in `cache` and not where the settings say.
Toolchain toolchain_for(Platform platform, const Settings& settings, const CacheSettings& cache);

std::optional<Toolchain> toolchain_if_any(Platform platform,
                                          const Settings& settings = Settings::capture());

}  // namespace hipjit

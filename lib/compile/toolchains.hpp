#pragma once

#include <functional>

#include "cache/entry.hpp"
#include "cache/settings.hpp"
#include "compile/request.hpp"
#include "toolchain/toolchain.hpp"

namespace hipjit {

/// The toolchain that compiles for `platform`. It is probed once, and again when its files change.
Toolchain toolchain_for(Platform platform, const Settings& settings = Settings::capture());

/// Returns what another process has found under the key, or else calls the probe and shares that.
using ProbeSharing = std::function<std::shared_ptr<const Entry>(
    const Digest& key, const std::function<std::shared_ptr<const Entry>()>& probe)>;

/// The same, with the probe kept in `cache` and not where the settings say.
Toolchain toolchain_for(Platform platform, const Settings& settings, const CacheSettings& cache,
                        const ProbeSharing& share = {});

std::optional<Toolchain> toolchain_if_any(Platform platform,
                                          const Settings& settings = Settings::capture());

}  // namespace hipjit

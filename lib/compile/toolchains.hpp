// Probing a toolchain takes longer than a compile, so its answer is kept, in memory and on disk.
// Every use checks that the toolchain's files are unchanged, and probes again if one is not.
#pragma once

#include <functional>

#include "cache/entry.hpp"
#include "cache/settings.hpp"
#include "compile/request.hpp"
#include "toolchain/toolchain.hpp"

namespace hipjit {

/// The toolchain that compiles for `platform`. Throws if there is none.
Toolchain toolchain_for(Platform platform, const Settings& settings = Settings::capture());

/// Returns what another process has found under the key, or else calls the probe and shares that.
using ProbeSharing = std::function<std::shared_ptr<const Entry>(
    const Digest& key, const std::function<std::shared_ptr<const Entry>()>& probe)>;

/// The toolchain for one request, with the probe kept in `cache`. To keep a cache hit quick, this
/// does not check the device libraries of other processors, which the request cannot read.
Toolchain toolchain_for(const Target& target, const Settings& settings, const CacheSettings& cache,
                        const ProbeSharing& share = {});

std::optional<Toolchain> toolchain_if_any(Platform platform,
                                          const Settings& settings = Settings::capture());

}  // namespace hipjit

#pragma once

#include <cstdint>
#include <string>
#include <tuple>

#include "toolchain/settings.hpp"

namespace hipjit {

struct CacheSettings {
  bool enabled = true;
  std::string folder;  ///< Absolute; empty if there is nowhere to put it.
  std::uint64_t size_limit = std::uint64_t{2} << 30;
  bool shared = false;  ///< The user accepts a folder that others can write.

  static CacheSettings from(const Settings& settings);
  static auto fields(auto& self) {
    return std::tie(self.enabled, self.folder, self.size_limit, self.shared);
  }
};

}  // namespace hipjit

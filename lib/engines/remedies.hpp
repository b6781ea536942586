// Reads from Clang's diagnostics whether a source failed because of the prelude, and which
// alternative would suit it.
#pragma once

#include <span>

#include "engines/clang/clang_target.hpp"

namespace hipjit {

inline const std::string k_prelude_path = k_prelude_folder + "/hiprtc_runtime.h";

struct PreludeContext {
  std::string_view prelude;
  std::span<const FileView> extras;  ///< Each lists its names on lines that start "// provides:".
  const Options& options;
  bool has_installed_headers = false;
};

PreludeChoice mend_prelude(PreludeChoice choice, std::string_view log,
                           const PreludeContext& context);

}  // namespace hipjit

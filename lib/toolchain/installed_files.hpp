// Finds and identifies the files of an installed toolchain.
#pragma once

#include <filesystem>

#include "support/digest.hpp"
#include "support/text.hpp"

namespace hipjit {

/// The entries of `folder` that start with `prefix`, sorted.
Strings entries_starting_with(const std::filesystem::path& folder, std::string_view prefix);

/// The first file in a library folder of `roots` whose name starts with `name`, or else empty.
std::string find_library(const Strings& roots, std::string_view name);

/// AMD's own, and never the drop-in, which may be installed under its name.
std::string find_vendor_hiprtc(const Strings& roots);

/// Tells builds apart without reading hundreds of megabytes: a large binary's build ID and section
/// table lie at its two ends.
Digest sample_digest(const std::string& path);

}  // namespace hipjit

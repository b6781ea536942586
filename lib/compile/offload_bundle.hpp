// Clang's uncompressed offload bundle: https://clang.llvm.org/docs/ClangOffloadBundler.html
#pragma once

#include <optional>
#include <string_view>

namespace hipjit {

constexpr std::string_view k_offload_bundle_magic = "__CLANG_OFFLOAD_BUNDLE__";

inline bool is_offload_bundle(std::string_view bytes) {
  return bytes.starts_with(k_offload_bundle_magic);
}

/// The first entry that runs on `target`. Throws if the bundle is malformed.
std::optional<std::string_view> unbundle(std::string_view bundle, std::string_view target);

/// Whether code built for one target ID runs on another: the processors are the same, and every
/// feature that the code sets, the device sets alike.
bool runs_on(std::string_view built_for, std::string_view device);

}  // namespace hipjit

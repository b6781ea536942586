// Clang's offload bundle, which holds code for several targets in one file:
// https://clang.llvm.org/docs/ClangOffloadBundler.html
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "target/target.hpp"

namespace hipjit {

constexpr std::string_view k_offload_bundle_magic = "__CLANG_OFFLOAD_BUNDLE__";

constexpr std::string_view k_compressed_bundle_magic = "CCOB";

/// Compressed or not.
inline bool is_offload_bundle(std::string_view bytes) {
  return bytes.starts_with(k_offload_bundle_magic) || bytes.starts_with(k_compressed_bundle_magic);
}

/// What clang --offload-compress has packed. Throws if it is malformed or too large.
std::string decompress_bundle(std::string_view compressed);

struct OffloadEntry {
  std::string id;
  std::string_view contents;
};

/// Such as "hipv4-amdgcn-amd-amdhsa--gfx90a".
std::string offload_id(const Target& target);

/// The target that follows an AMD triple, which each Clang spells in its own way: "amdgcn-amd-
/// amdhsa--gfx942", "...-unknown-gfx942" or "amdgpu9.42-...". Empty if there is none.
Target target_in(std::string_view triple_and_target);

/// As hipcc --genco writes it: an entry for the host, then the others, each on a page of its own.
std::string make_offload_bundle(std::vector<OffloadEntry> entries, std::string_view host = {});

/// Throws if the bundle is malformed or compressed.
std::vector<OffloadEntry> offload_entries(std::string_view bundle);

/// The first entry for the processor of `target` that runs on it, or else a generic one that does.
/// Throws if the bundle is malformed.
std::optional<std::string> unbundle(std::string_view bundle, const Target& target);

}  // namespace hipjit
